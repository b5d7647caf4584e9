"""Find what stands below an essay and is no part of it: sign-offs, names, dates, notes and sources."""

from aes.languages.passage import Passage

_MOST_FUNCTION_WORDS_IN_A_LIST = 0.33
_LONGEST_SIGNATURE = 20
"""In words, with the valediction."""
_LONGEST_NAME = 4
"""In words, for a last line that only its place and its lack of a sentence show to be a name."""


def find_closing_notes(essay: Passage, keep_letter_close: bool = False) -> set[int]:
    """The last sentences that would otherwise count as a paragraph, and as the essay's conclusion.

    With `keep_letter_close`, a letter keeps its valediction and the line below it.
    """
    end = len(essay.sentences)
    valediction = _find_valediction(essay)
    if valediction is not None:
        is_letter = essay.language.salutation.match(essay.sentences[0])
        if keep_letter_close and is_letter:
            return set(range(valediction + 2, end))
        end = valediction
    while end > 1 and (start := _start_of_note(essay, end)):
        end = start
    return set(range(end, len(essay.sentences)))


def find_references(essay: Passage) -> set[int]:
    """A closing list of sources is no part of the argument, and must not be taken for padding."""
    for first, sentence in enumerate(essay.sentences[1:], 1):
        if essay.lexicon.references.match(sentence):
            listed = range(first, len(essay.sentences))
            function_words = sum(word.part == "function" for n in listed for word in essay.words[n])
            if function_words < _MOST_FUNCTION_WORDS_IN_A_LIST * essay.size(listed):
                return set(listed)
    return set()


def _find_valediction(essay: Passage) -> int | None:
    """The first sentence such as "Yours sincerely," that only a signature follows."""
    found, words = None, 0
    for n in range(len(essay.sentences) - 1, 0, -1):
        words += essay.sizes[n]
        if words > _LONGEST_SIGNATURE:
            break
        if essay.lexicon.valediction.match(essay.sentences[n]):
            found = n
    return found


def _start_of_note(essay: Passage, end: int) -> int | None:
    """Where the note that ends before this sentence number starts, if there is one."""
    language, last = essay.language, essay.sentences[end - 1]
    paragraph = essay.document.sentences[end - 1].paragraph
    first = essay.paragraphs[paragraph][0]
    line = " ".join(essay.sentences[first:end])
    if first and essay.size(range(first, end)) <= _LONGEST_SIGNATURE:
        if essay.lexicon.closing_note.fullmatch(line) or language.is_label(line):
            return first
        is_short = essay.size(range(first, end)) <= _LONGEST_NAME
        if is_short and not language.ends_clause(line) and not essay.lexicon.has_function_word(line):
            return first
    if essay.lexicon.closing_note.fullmatch(last) or language.is_label(last):
        return end - 1
    return None
