"""Essays with known arguments, to train a miner on or to judge it by."""

from collections.abc import Iterable
from dataclasses import dataclass

from aes.core.argument import Argument
from aes.core.document import Document
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.languages import detect_language
from aes.languages.preparation import prepare
from aes.languages.wording import Message


@dataclass(frozen=True)
class Labelled:
    text: str
    document: Document
    argument: Argument


def labelled(
    essays: Iterable[Essay], language: str | None = None, need_labels: bool = True
) -> list[Labelled]:
    """Prepare essays, refusing any that cannot be used. `language`, if given, is what all must be in."""
    result = []
    for essay in essays:
        naming = "miner.essays.name_and_source" if essay.source else "miner.essays.name"
        name = Message(naming, id=essay.id, source=essay.source)
        if essay.problem:
            raise AesError(Message("miner.essays.unreadable", essay=name, problem=essay.problem))
        if need_labels and essay.argument is None:
            raise AesError(Message("miner.essays.no_labels", essay=name))
        found = essay.language or detect_language(essay.text) or language
        if found is None:
            raise AesError(Message("miner.essays.no_language", essay=name))
        if language not in (None, found):
            raise AesError(Message("miner.essays.other_language", essay=name, found=found, language=language))
        document = prepare(essay.text, found)
        if not document.sentences:
            raise AesError(Message("miner.essays.blank", essay=name))
        result.append(Labelled(essay.text, document, essay.argument or Argument()))
    return result


def one_language(essays: Iterable[Essay]) -> list[Labelled]:
    """At least one labelled essay, all in the language of the first."""
    listed = list(essays)
    if not listed:
        raise AesError(Message("miner.essays.none"))
    return labelled(listed, labelled(listed[:1])[0].document.language)
