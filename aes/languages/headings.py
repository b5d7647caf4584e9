"""Find the lines above an essay that are no part of it: names, dates and the title."""

import re
from collections.abc import Iterable
from itertools import pairwise

from aes.languages.paragraphs import is_title_case
from aes.languages.rules import Language

_MOST_FULL_LINES = 6
"""A heading is no longer than this many of the longest heading lines, but may have many more short ones."""
_FIELDS_ON_A_LINE = 3
"""A line of labels may be this many times as long as a title."""
_NEXT_SENTENCE = re.compile(r" ?\w{3}")


def count_heading_lines(lines: Iterable[str], rules: Language) -> int:
    """How many of a text's first paragraphs, given in their normal form, are its heading. Never all."""
    count, room, has_title = 0, _MOST_FULL_LINES * rules.longest_heading, False
    for line, following in pairwise(lines):
        size = len(rules.token.findall(line))
        room -= size
        if room < 0 or rules.opening.search(line):
            break
        is_label = rules.is_label(line) and size <= _FIELDS_ON_A_LINE * rules.longest_heading
        if not is_label and not _is_title(line, size, following, has_title, rules):
            break
        has_title |= not is_label or rules.lexicon.has_function_word(line)
        count += 1
    return count


def _is_title(line: str, size: int, following: str, has_title: bool, rules: Language) -> bool:
    if size > rules.longest_heading or _sentences_in(line, rules) > 1:
        return False
    # A short question or exclamation on a line of its own at the top is a title too.
    if not line.rstrip(rules.closers).endswith((rules.full_stop, "…")):
        return True
    if is_title_case(line):
        return not is_title_case(following)  # Some students capitalise every word.
    # With a full stop it could as well be the essay's first sentence, so more is asked.
    return (
        not has_title
        and size <= rules.longest_title_with_stop
        and line.endswith(rules.full_stop)
        and not rules.salutation.match(line)
        and not rules.statement.search(line)
        and _sentences_in(following, rules) > 1
    )


def _sentences_in(line: str, rules: Language) -> int:
    ends = (end for end in rules.sentence_ends(line) if line[end - 1] == rules.full_stop)
    return 1 + sum(_NEXT_SENTENCE.match(line, end) is not None for end in ends)
