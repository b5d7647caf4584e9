"""Essays with known arguments, to train a miner on or to judge it by."""

from collections.abc import Iterable
from dataclasses import dataclass

from aes.core.argument import Argument
from aes.core.document import Document
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.languages import detect_language
from aes.languages.preparation import prepare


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
        name = f"Essay {essay.id!r}" + (f" ({essay.source})" if essay.source else "")
        if essay.problem:
            raise AesError(f"{name}: {essay.problem}")
        if need_labels and essay.argument is None:
            raise AesError(f"{name} has no labels. Give a brat folder, an argument file or a CEAMC file.")
        found = essay.language or detect_language(essay.text) or language
        if found is None:
            raise AesError(f"{name} is in no known language. Name one with --language.")
        if language not in (None, found):
            raise AesError(f"{name} is in {found!r}, not {language!r}. A miner is for one language.")
        document = prepare(essay.text, found)
        if not document.sentences:
            raise AesError(f"{name} is blank. Remove it.")
        result.append(Labelled(essay.text, document, essay.argument or Argument()))
    return result


def one_language(essays: Iterable[Essay]) -> list[Labelled]:
    """At least one labelled essay, all in the language of the first."""
    listed = list(essays)
    if not listed:
        raise AesError("There is no essay. Give a brat folder, an argument file or a CEAMC file.")
    return labelled(listed, labelled(listed[:1])[0].document.language)
