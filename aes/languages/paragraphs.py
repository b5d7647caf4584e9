"""Find paragraphs, however they are marked: blank lines, line ends, indents or runs of spaces."""

import re
from itertools import accumulate, pairwise
from statistics import median

from aes.core.argument import Span
from aes.languages import LANGUAGES
from aes.languages.characters import WIDE
from aes.languages.rules import Language

_LINE = re.compile(r"\S(?:[^\r\n\v\f\u2028\u2029]*\S)?")
_LINE_END = re.compile(r"\r\r?\n|[\r\n\v\f\u2028\u2029]")
_STOPS = tuple(stop for language in LANGUAGES.values() for stop in language.stops)
_CLOSERS = "".join(language.closers for language in LANGUAGES.values())
_TWO_SPACES = re.compile(r"[.!?]  \S")
_WRAP_WIDTHS = range(28, 170)
_FULL_LINE = 0.8
"""Of the width. Lines set in a proportional font vary this much in their number of characters."""
_LONGEST_NAME = 4
"""In tokens."""
_SENTENCES_IN_A_PARAGRAPH = 3
"""A line with this many may well be meant as a paragraph."""


def find_paragraphs(text: str, language: Language) -> tuple[list[Span], bool]:
    """A standardised text's paragraphs, without white space around them; and whether they are a guess."""
    lines = [match.span() for match in _LINE.finditer(text)]
    if not lines:
        return [], False
    breaks, is_guess = _paragraph_breaks(text, lines)
    paragraphs = [lines[0]]
    for line, is_break in zip(lines[1:], breaks, strict=True):
        paragraphs.append(line if is_break else (paragraphs.pop()[0], line[1]))
    if _marks_by_gaps(text, lines, len(paragraphs), language):
        return [piece for span in paragraphs for piece in _split_at_gaps(text, span, language)], is_guess
    start, end = longest = max(paragraphs, key=lambda span: span[1] - span[0])
    if end - start > 0.8 * sum(last - first for first, last in paragraphs):
        position = paragraphs.index(longest)
        paragraphs[position : position + 1] = _split_at_gaps(text, longest, language)
    return paragraphs, is_guess


def number_paragraphs(text: str, pieces: list[Span], language: Language) -> list[int]:
    """The paragraph that each of `find_paragraphs`' pieces belongs to, from 0.

    Where blank lines mark the paragraphs, the lines between them are not paragraphs of their own.
    """
    blocks: list[list[str]] = []
    blank_lines = 0
    for n, (start, end) in enumerate(pieces):
        line = text[start:end]
        _, *gap = _LINE_END.split(text[pieces[n - 1][1] : start]) if n else [""]
        is_next_line = len(gap) == 1 and len(gap[0]) < 2 and gap != ["\t"]
        # A salutation stands alone however it is spaced.
        if is_next_line and not (n == 1 and not is_finished(blocks[0][0])):
            blocks[-1].append(line)
        else:
            blank_lines += len(gap) > 1 and _is_prose(blocks[-1], language) and is_finished(line)
            blocks.append([line])
    if not _marks_by_blank_lines(blocks, blank_lines, language):
        return list(range(len(pieces)))
    opens: list[bool] = []
    for block in blocks:
        opens += [True] + [not any(map(is_finished, block))] * (len(block) - 1)
    for from_the_end, line in enumerate(reversed(blocks[-1]), 1):
        if not _is_signature(line, language):
            break
        opens[-from_the_end] = True
    return [count - 1 for count in accumulate(opens)]


def is_finished(text: str) -> bool:
    """Whether it ends as a sentence does, in any of the languages."""
    return text.rstrip(_CLOSERS).endswith(_STOPS)


def unwrap(lines: list[str]) -> str:
    """The lines of one paragraph as a single line."""

    def joint(line_end: re.Match[str]) -> str:
        around = line_end.string[line_end.start() - 1 : line_end.end() + 1]
        return "" if WIDE.search(around) or around[0] in "-—" else " "

    text = "\n".join(lines)
    for language in LANGUAGES.values():
        text = language.rejoin_broken_words(text)
    return re.sub("\n", joint, text)


def _is_prose(lines: list[str], language: Language) -> bool:
    """Unlike an address or a signature."""
    return (
        any(map(is_finished, lines))
        and len(language.token.findall(" ".join(lines))) > language.longest_heading
    )


def _is_signature(line: str, language: Language) -> bool:
    """Whether a line below the last paragraph may be a name or a date, and so no part of that paragraph."""
    is_short = len(language.token.findall(line)) <= _LONGEST_NAME
    return not is_finished(line) and (is_short or language.is_label(language.tidy(line)))


def _marks_by_blank_lines(blocks: list[list[str]], blank_lines: int, language: Language) -> bool:
    """Whether the blank lines are the writer's paragraph breaks, rather than a few strays among them."""
    sentences = [len(list(language.sentence_ends(line))) for block in blocks if block[1:] for line in block]
    if blank_lines < 2:
        return blank_lines == 1 and max(sentences, default=0) <= 1
    return sum(count >= _SENTENCES_IN_A_PARAGRAPH for count in sentences) <= blank_lines


def _paragraph_breaks(text: str, lines: list[Span]) -> tuple[list[bool], bool]:
    """For each line but the first, whether it starts a paragraph; and whether only their lengths show it."""
    contents = [text[start:end] for start, end in lines]
    width = _wrap_width(contents)
    if width is None:
        return [not _breaks_mid_sentence(line, following) for line, following in pairwise(contents)], False

    gaps = [_LINE_END.split(text[end:start]) for (_, end), (start, _) in pairwise(lines)]
    usual_spacing = min(map(len, gaps))
    usual_indent = min(len(gap[-1]) for gap in gaps)
    marked = [len(gap) > usual_spacing or len(gap[-1]) > usual_indent for gap in gaps]
    # A mark below a title alone does not show that the writer marks paragraphs.
    first_full = next(n for n, line in enumerate(contents) if _width(line) >= _FULL_LINE * width)
    uses_marks = any(marked[first_full:])
    marked[first_full] |= is_title_case(contents[first_full])  # A long title fills its line.

    # A line ends early if the next word would have fitted. Lines cut mid-sentence show how much fits.
    two_spaces = _TWO_SPACES.search(text) is not None
    reaches = [_reach(line, below) + (two_spaces and is_finished(line)) for line, below in pairwise(contents)]
    cut = [reach for reach, line in zip(reaches, contents, strict=False) if not is_finished(line)]
    short = (_FULL_LINE - 0.1) * width
    fits = min((reach for reach in cut if reach > _FULL_LINE * width), default=width)
    return [
        (is_marked or reach < (fits if is_finished(line) and not uses_marks else short))
        and not _breaks_mid_sentence(line, following)
        for (line, following), is_marked, reach in zip(pairwise(contents), marked, reaches, strict=True)
    ], not uses_marks


def _reach(line: str, following: str) -> int:
    """The line's width, had the next word been put on it."""
    word = following[0] if WIDE.match(following) else " " + following.split(maxsplit=1)[0]
    return _width(line) + _width(word)


def _wrap_width(lines: list[str]) -> int | None:
    """The width at which the text was hard-wrapped, if it was: most long lines then stop mid-sentence."""
    widths = sorted(map(_width, lines))
    width = widths[int(0.9 * (len(widths) - 1) + 0.5)]
    full = [line for line in lines[:-1] if _width(line) >= _FULL_LINE * width]
    if width not in _WRAP_WIDTHS or not full or median(map(is_finished, full)) > 0.5:
        return None
    return width


def _width(line: str) -> int:
    wide = len(WIDE.findall(line))
    # Among wide characters these were wide too, before they were standardised.
    return len(line) + wide + (sum(map(line.count, "\"'…—·")) if wide else 0)


def _breaks_mid_sentence(line: str, following: str) -> bool:
    return following[0].islower() and not is_finished(line) and len(line) > 40 and not is_title_case(line)


def is_title_case(line: str) -> bool:
    """Whether it has several long words, and each of them has a capital."""
    words = [word for word in line.split() if len(word) > 4]
    return len(words) > 2 and not line.isupper() and all(word[0].isupper() for word in words)


def _gaps(text: str, span: Span, language: Language) -> dict[Span, bool]:
    """Each run of spaces that might mark a paragraph, and whether a sentence ends before it."""
    return {
        gap.span(): is_finished(text[max(gap.start() - 8, span[0]) : gap.start()])
        for gap in language.paragraph_gap.finditer(text, *span)
    }


def _marks_by_gaps(text: str, lines: list[Span], paragraphs: int, language: Language) -> bool:
    """Whether runs of spaces inside lines are too many to be slips, and too few to follow every sentence."""
    finished = [each for line in lines for each in _gaps(text, line, language).values()]
    if sum(finished) < max(paragraphs / 2, 2):
        return False
    stops = sum(is_finished(text[max(end - 8, 0) : end]) for end in language.sentence_ends(text))
    return 2 * len(finished) <= stops - paragraphs


def _split_at_gaps(text: str, span: Span, language: Language) -> list[Span]:
    start, end = span
    finished = _gaps(text, span, language)
    gaps = [gap for gap in finished if finished[gap] or not text[gap[1]].islower()]
    # Some people type several spaces after every sentence.
    sentences = sum(1 for _ in language.sentence_ends(text[start:end]))
    if sum(finished.values()) > 0.85 * sentences or len(gaps) > sentences + 2:
        return [span]
    edges = [start, *(edge for gap in gaps for edge in gap), end]
    return list(zip(edges[::2], edges[1::2], strict=True))
