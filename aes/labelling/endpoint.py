"""A language model behind an OpenAI-compatible address. Essays go to that address and nowhere else."""

import ipaddress
import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar
from urllib.parse import urlsplit

import openai
from jsonschema import ValidationError, validate

from aes.core.display import shorten
from aes.core.errors import AesError
from aes.languages.wording import Message, message_of

KEY_VARIABLE = "OPENAI_API_KEY"
_NO_KEY = "no-key-was-set"
"""The client insists on a key, and a local server needs none."""
_ABOUT_ONE_REQUEST = (400, 413, 422)
"""Such as an essay that is too long for the model. The next essay may still succeed."""
_WIDEST_CAUSE = 300

Turn = dict[str, str]
"""A message of a chat: its `role` and its `content`."""
Result = TypeVar("Result")


class NoAnswerError(AesError):
    """This essay got no usable answer, though others may."""


@dataclass(frozen=True)
class Question(Generic[Result]):
    """What to ask, and how to take the answer."""

    text: str
    schema: Mapping[str, Any]
    read: Callable[[Any], Result]
    """Given an answer that fits the schema. It raises `NoAnswerError` for what a schema cannot forbid."""


def is_on_this_machine(host: str) -> bool:
    """Judged by the name alone, since what a name resolves to can change during a run.

    >>> [is_on_this_machine(host) for host in ("localhost", "127.0.0.1", "::1", "localhost.example")]
    [True, True, True, False]
    """
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.lower() == "localhost"
    return address.is_loopback or address.is_unspecified


class Endpoint:
    """One model at one address. Use it in a `with` block, which closes its connections."""

    def __init__(
        self,
        url: str,
        llm: str,
        *,
        allow_remote: bool,
        retries: int,
        timeout: float,
        temperature: float | None,
    ) -> None:
        if not is_on_this_machine(host := _host_of(url)) and not allow_remote:
            raise AesError(Message("labelling.needs_consent", host=host))
        if retries < 0 or not timeout > 0:
            raise AesError(Message("labelling.bad_limits"))
        key = os.environ.get(KEY_VARIABLE, "").strip() or _NO_KEY
        if not (key.isascii() and key.isprintable()):
            raise AesError(Message("labelling.bad_key", variable=KEY_VARIABLE))
        self._url, self._retries = url, retries
        self._settings: dict[str, Any] = {"model": llm}
        if temperature is not None:  # Reasoning models refuse any.
            self._settings["temperature"] = temperature
        # A redirect, or a proxy that the environment names, would take the essays to another host.
        connection = openai.DefaultHttpxClient(follow_redirects=False, trust_env=False)
        self._client = openai.OpenAI(
            base_url=url, api_key=key, max_retries=retries, timeout=timeout, http_client=connection
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def ask(self, earlier: Sequence[Turn], question: Question[Result]) -> tuple[Result, list[Turn]]:
        """The answer as the question reads it, and the chat so far. A wrong answer is sent back."""
        asked = [*earlier, {"role": "user", "content": question.text}]
        correction: list[Turn] = []
        for _ in range(self._retries + 1):
            answer = {"role": "assistant", "content": self._complete([*asked, *correction], question.schema)}
            try:
                return question.read(self._parsed(answer["content"], question.schema)), [*asked, answer]
            except NoAnswerError as error:
                fault = message_of(error)
                correction = [answer, {"role": "user", "content": Message("labelling.mend", fault=fault)}]
        raise NoAnswerError(Message("labelling.gave_up", tries=self._retries + 1, fault=fault))

    def _complete(self, chat: Any, schema: Mapping[str, Any]) -> str:
        form: Any = {
            "type": "json_schema",
            "json_schema": {"name": "labels", "strict": True, "schema": schema},
        }
        try:
            completion = self._client.chat.completions.create(
                messages=chat, response_format=form, **self._settings
            )
            message = completion.choices[0].message
            return str(message.content or message.refusal or "")
        except openai.APITimeoutError as error:
            raise AesError(Message("labelling.too_slow", url=self._url)) from error
        except openai.APIConnectionError as error:
            cause = self._quoted(error.__cause__ or error)
            raise AesError(Message("labelling.unreachable", url=self._url, cause=cause)) from error
        except openai.APIStatusError as error:
            raise self._refusal(error) from None  # The server's own words may hold the key.
        except (AttributeError, LookupError, TypeError, json.JSONDecodeError) as error:
            raise AesError(Message("labelling.not_compatible", url=self._url)) from error

    def _refusal(self, error: openai.APIStatusError) -> AesError:
        status, body = error.status_code, error.body
        cause = (
            f"{status} {self._quoted(body.get('message', body) if isinstance(body, dict) else body or '')}"
        )
        if error.response.is_redirect:
            elsewhere = self._quoted(error.response.headers.get("location", "?"))
            return AesError(Message("labelling.redirected", url=self._url, elsewhere=elsewhere))
        if status in _ABOUT_ONE_REQUEST or status >= 500:
            return NoAnswerError(Message("labelling.rejected", cause=cause))
        advice = {401: "key_refused", 403: "key_refused", 402: "over_limit", 429: "over_limit"}
        key = f"labelling.{advice.get(status, 'not_found')}"
        return AesError(Message(key, url=self._url, cause=cause, variable=KEY_VARIABLE))

    def _parsed(self, answer: str, schema: Mapping[str, Any]) -> Any:
        try:
            parsed = json.loads(answer)
            validate(parsed, schema)
        except ValidationError as error:
            cause = self._quoted(f"{error.json_path}: {error.message}")
            raise NoAnswerError(Message("labelling.off_schema", cause=cause)) from error
        except (ValueError, RecursionError) as error:
            raise NoAnswerError(Message("labelling.not_json", answer=self._quoted(answer))) from error
        return parsed

    def _quoted(self, said: object) -> str:
        return shorten(str(said).replace(self._client.api_key, "…"), _WIDEST_CAUSE)


def _host_of(url: str) -> str:
    try:
        parts = urlsplit(url)
        # With a user name or odd characters in it, two parsers may disagree on an address's host.
        is_plain = url.isprintable() and "@" not in parts.netloc and parts.port != 0
        if parts.scheme in ("http", "https") and parts.hostname and is_plain and " " not in url:
            return parts.hostname
    except ValueError:
        pass
    raise AesError(Message("labelling.bad_address", variable=KEY_VARIABLE))
