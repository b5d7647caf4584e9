"""Files from Hugging Face or a mirror of it. This is the only place where aes downloads anything.

A file that is on disk costs no request. A download sends no telemetry, and no token to a mirror.
"""

import os
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_data_path

from aes.core.errors import AesError
from aes.languages.wording import Message

_HUB = "https://huggingface.co"


def fetch(repository: str, file_name: str, revision: str | None) -> Path:
    """The file: from the user's `encoders_folder`, from the hub's cache, or else downloaded.

    Without a `revision`, it is the one that was downloaded before, or else the latest.
    """
    found = fetch_any(repository, [file_name], revision)
    if found is None:
        raise not_downloaded(repository, file_name, revision, "404")
    return found


def fetch_any(repository: str, file_names: Sequence[str], revision: str | None) -> Path | None:
    """Like `fetch`, for one of several files that would do. None if the repository has none of them."""
    for name in file_names:
        if (by_hand := encoders_folder(repository) / name).is_file():
            return by_hand
    return from_hub(repository, file_names, revision)


def from_hub(repository: str, file_names: Sequence[str], revision: str | None) -> Path | None:
    """The first of the files that is in the hub's cache, or else the first that can be downloaded."""
    from huggingface_hub import constants, errors, hf_hub_download, try_to_load_from_cache

    # The library reads its environment variable once, and the caller may have imported it already.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    name = file_names[0]
    try:
        # Each answer is a path, None if the cache does not know, or a sentinel if the hub has no such file.
        cached = {name: try_to_load_from_cache(repository, name, revision=revision) for name in file_names}
        for path in cached.values():
            if isinstance(path, str):
                return Path(path)
        token = None if constants.ENDPOINT == _HUB else False
        for name in (name for name, path in cached.items() if path is None):
            try:
                return Path(hf_hub_download(repository, name, revision=revision, token=token))
            except errors.RemoteEntryNotFoundError:
                continue
            except errors.LocalEntryNotFoundError as error:
                # A mirror may answer 404 without the hub's own header for a missing file.
                answer = error.__cause__
                if not (isinstance(answer, errors.HfHubHTTPError) and answer.response.status_code == 404):
                    raise
    except Exception as error:  # The hub's client lets its HTTP library's own errors through.
        raise not_downloaded(repository, name, revision, type(error).__name__) from error
    return None


def encoders_folder(repository: str) -> Path:
    """Where a user without a network puts a repository's files."""
    encoders = Path(os.environ.get("AES_ENCODERS_DIR") or user_data_path("aes") / "encoders")
    return encoders / repository.replace("\\", "/").rsplit("/")[-1]


def not_downloaded(repository: str, file_name: str, revision: str | None, cause: str) -> AesError:
    """The error for a file that is neither on disk nor to be had."""
    address = f"{_HUB}/{repository}/resolve/{revision or 'main'}/{file_name}"
    folder = (encoders_folder(repository) / file_name).parent
    return AesError(
        Message("hub.not_downloaded", repository=repository, cause=cause, address=address, folder=folder)
    )


def damaged(path: Path) -> AesError:
    """The error for a fetched file that cannot be read, or is not the expected one."""
    # A path in the hub's cache is a link. If only that is deleted, it is made again, to the same bad file.
    return AesError(Message("hub.damaged", path=path.resolve()))
