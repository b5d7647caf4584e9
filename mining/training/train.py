"""Train a miner on a user's essays. PyTorch is imported only once the call has been checked."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.files.replacement import check_folder, replacing_folder
from aes.languages.wording import Message
from aes.mining.labelled import labelled, one_language
from aes.mining.miner import Miner, require_torch
from aes.mining.training.choices import choose_architecture


def train_miner(
    essays: Iterable[Essay],
    output: str | Path,
    *,
    auxiliary: Iterable[Essay] = (),
    held_out: Iterable[Essay] = (),
    start: Miner | str | Path | None = None,
    device: str = "auto",
    **options: Any,
) -> Miner:
    """Train on essays with known arguments, and save the miner in the folder `output`.

    If interrupted, the same call carries on from `output`.checkpoint.

    Parameters
    ----------
    essays : iterable of Essay
        Each with its `argument`.
    output : str or path
    auxiliary : iterable of Essay
        Essays labelled in another scheme, for an auxiliary head.
    held_out : iterable of Essay
        Twenty or more other essays, labelled or not, on which the rates of rare labels are set.
    start : Miner, path or "builtin", optional
        The miner to carry on from. Without it no shipped weight is used.
    device : {"auto", "cpu", "cuda"}
    **options
        Fields of `Architecture` and `Settings`.

    Examples
    --------
    >>> import aes
    >>> train_miner(aes.read_essays("examples/brat"), "my-miner", epochs=1, layers=1).language
    'en'
    """
    require_torch(Message("miner.torch.for_training"))
    output = Path(output).resolve()
    check_folder(output, "miner")
    main = one_language(essays)
    language = main[0].document.language
    extra = labelled(auxiliary), labelled(held_out, language, need_labels=False)
    first = None if start is None else Miner.open(start, language)
    if first and output.exists() and output.samefile(first.folder):
        raise AesError(Message("saved.start_is_output", folder=output))
    architecture, settings = choose_architecture(main, first.config if first else None, options)

    from aes.mining.training.trainer import Corpus, fit

    checkpoint = output.with_name(f"{output.name}.checkpoint")
    with replacing_folder(output, "miner") as folder:
        fit(Corpus(main, *extra), architecture, settings, checkpoint, first, device).save(folder)
    checkpoint.unlink(missing_ok=True)
    return Miner.load(output)
