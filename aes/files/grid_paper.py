"""Squared writing paper (作文纸): a table with one character in each cell."""

from collections.abc import Sequence

from aes.languages.paragraphs import is_finished

Cells = Sequence[Sequence[str]]
_FEWEST_SQUARES_IN_A_ROW = 8
_MOST_IN_A_SQUARE = 2
"""A full stop and a quotation mark may share one."""


def is_grid_paper(rows: Cells) -> bool:
    filled = [cell.strip() for row in rows for cell in row if cell.strip()]
    squares = sum(len(cell) <= _MOST_IN_A_SQUARE for cell in filled)
    is_wide = max(map(len, rows), default=0) >= _FEWEST_SQUARES_IN_A_ROW
    return is_wide and squares > 0.9 * len(filled)


def grid_paragraphs(rows: Cells) -> list[str]:
    """A paragraph starts at an indent, or after a row that ends early.

    >>> grid_paragraphs([["", "", "我", "们"], ["好", "。", "", ""], ["", "", "对", "。"]])
    ['我们好。', '对。']
    """
    paragraphs = [""]
    for row in rows:
        squares = [cell.strip() for cell in row]
        # Between the rows of squares there may be strips, with a count of the characters so far.
        if len(squares) == 1 or not any(squares):
            continue
        if not any(squares[:2]):
            paragraphs.append("")
        paragraphs[-1] += "".join(square or " " for square in squares)
        if not squares[-1] and (is_finished(paragraphs[-1].rstrip()) or not any(squares[-3:])):
            paragraphs.append("")
    return [paragraph.strip() for paragraph in paragraphs if paragraph]
