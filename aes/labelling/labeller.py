"""Label essays through a language model, and keep each result as it comes."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from tqdm import tqdm

from aes.core.argument import Argument
from aes.core.document import Document
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.files.opening import as_essays
from aes.files.replacement import StrPath
from aes.labelling.endpoint import Endpoint, NoAnswerError, Turn
from aes.labelling.examples import Example, examples_for, read_examples
from aes.labelling.label_file import adding_labels
from aes.labelling.questions import components_question, relations_question
from aes.languages import LANGUAGES, detect_language
from aes.languages.preparation import prepare
from aes.languages.wording import Message, message_of, wording
from aes.mining.mined import with_heading
from aes.mining.model.labels import SCHEME
from aes.pipeline.cache import key_of

_SHOTS = 3
_log = logging.getLogger("aes")


@dataclass
class LabellingRun:
    """What became of each essay, by id."""

    labelled: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    """Those that an earlier run had labelled."""
    skipped: dict[str, str] = field(default_factory=dict)
    """Those that are blank or in another language, with the reason. They were not sent."""
    failed: dict[str, str] = field(default_factory=dict)
    """Those that could not be read or got no valid answer, with the reason. The next run tries them again."""


def label(
    essays: Any,
    output: StrPath,
    *,
    endpoint: str,
    llm: str,
    examples: Any = None,
    shots: int | None = None,
    allow_remote: bool = False,
    retries: int = 2,
    timeout: float = 600,
    temperature: float | None = None,
    progress: bool = False,
) -> LabellingRun:
    """Have a language model label essays' components, their quality and their relations.

    The key, if the endpoint needs one, is read from the environment variable `OPENAI_API_KEY`.

    Parameters
    ----------
    essays : anything that `read_essays` takes or returns
        Labels that they already have are not used.
    output : str or path
        A .jsonl argument file. If an earlier run left it, only the essays that it lacks are sent.
    endpoint : str
        The address of an OpenAI-compatible API, up to and including its `/v1`.
    llm : str
        The model's name at that endpoint.
    examples : like `essays`, optional
        Essays labelled in the scheme, to show to the model.
    shots : int, optional
        How many examples each essay gets: the first in its language. By default three.
    allow_remote : bool
        Your consent to send essays to an endpoint that is not on this machine.
    retries : int
        How often a failed request is repeated, and how often a wrong answer is sent back.
    timeout : float
        Seconds to wait for an answer.
    temperature : float, optional
        By default the endpoint's own.
    progress : bool
        Whether to show a progress bar on a terminal.

    Returns
    -------
    LabellingRun
        The ids that were `labelled`, `kept`, `skipped` and `failed`.

    Examples
    --------
    >>> import aes
    >>> blank = [aes.Essay("7", " ")]
    >>> aes.label(blank, "labels.jsonl", endpoint="http://localhost:8080/v1", llm="mine").skipped
    {'7': 'It has no words.'}
    """
    limits: dict[str, Any] = {"retries": retries, "timeout": timeout, "temperature": temperature}
    with Endpoint(endpoint, llm, allow_remote=allow_remote, **limits) as model:
        listed = list(as_essays(essays))
        _check_ids(listed)
        shown, shots = _examples(examples, shots)
        method = key_of(shots, [example.turns for example in shown]) if shown else "none"
        with adding_labels(output, {"labels": "model-labelled", "llm": llm, "llm_examples": method}) as file:
            run = LabellingRun(kept=[essay.id for essay in listed if file.has(essay)])
            waiting = [essay for essay in listed if not file.has(essay)]
            for essay in tqdm(waiting, unit="essay", disable=None if progress else True):
                language = essay.language or detect_language(essay.text)
                document = prepare(essay.text, language) if language else None
                if essay.problem:
                    _leave_out(essay, essay.problem, run.failed)
                elif not (document and document.sentences):
                    reason = "blank" if document or not essay.text.strip() else "no_known_language"
                    codes = ", ".join(sorted(LANGUAGES))
                    _leave_out(essay, Message(f"running.{reason}", codes=codes), run.skipped)
                else:
                    try:
                        argument = _ask(model, essay, document, examples_for(document, shown, shots))
                    except NoAnswerError as error:
                        _leave_out(essay, message_of(error), run.failed)
                    else:
                        file.add(essay, argument, document.language)
                        run.labelled.append(essay.id)
    return run


def _ask(model: Endpoint, essay: Essay, document: Document, examples: Sequence[Example]) -> Argument:
    instructions = wording(document.language, "labelling")["ask"]["instructions"]
    chat: list[Turn] = [{"role": "system", "content": instructions}]
    chat += [turn for example in examples for turn in example.turns]
    argument, chat = model.ask(chat, components_question(document, essay.prompt or essay.title))
    if question := relations_question(document, argument):
        argument, _ = model.ask(chat, question)
    return with_heading(argument, document, SCHEME.filler)


def _examples(given: Any, shots: int | None) -> tuple[list[Example], int]:
    if shots is not None and (shots < 0 or (shots and given is None)):
        raise AesError(Message("labelling.bad_shots"))
    if given is None or shots == 0:
        return [], 0
    return read_examples(as_essays(given)), shots or _SHOTS


def _check_ids(essays: Sequence[Essay]) -> None:
    if repeated := [name for name, count in Counter(essay.id for essay in essays).items() if count > 1]:
        raise AesError(Message("labelling.same_id", id=repeated[0]))


def _leave_out(essay: Essay, reason: str, reasons: dict[str, str]) -> None:
    """Said at once, so that nobody waits hours for a run in which every essay fails."""
    reasons[essay.id] = reason
    _log.warning(Message("labelling.left_out", id=essay.id, reason=reason))
