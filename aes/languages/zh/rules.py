"""Chinese, simplified or traditional."""

import logging
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from aes.languages.rules import TYPOGRAPHY, Language, closing_quotes

_HAN = re.compile(r"[\u3400-\u9fff]")
_KANA_OR_HANGUL = re.compile(r"[\u3041-\u30fa\uac00-\ud7a3]")
_OTHER_WORD = re.compile(r"[^\W\d_\u3400-\u9fff]+")
_FULL_WIDTH_ALPHANUMERIC = {code: code - 0xFEE0 for code in range(0xFF10, 0xFF5B) if chr(code).isalnum()}
_CHARACTERS = _FULL_WIDTH_ALPHANUMERIC | TYPOGRAPHY | str.maketrans(",;:!?()．｡､⋯", "，；：！？（）.。、…")
_LEFT_BY_OPENCC = str.maketrans("揹伕暱徵", "背夫昵征")
_FULL_STOP = re.compile(r"(?<![A-Za-z0-9.])\.(?!\.)|(?<!\.)\.(?![A-Za-z0-9.])")
_DECIMAL_POINT = re.compile(r"(?<=\d)。(?=\d)")
_TITLE_OR_STOP = re.compile(r"《[^《》]{0,40}》|(?P<stop>(?:[。！？；…]|\.{3})[。！？；….\s]*)")
_SPACE_OUTSIDE_LATIN = re.compile(r"(?<![A-Za-z]) | (?![A-Za-z])")


class Chinese(Language):
    code = "zh"
    name = "Chinese"
    other_names = ("chinese", "cn", "zho", "chi", "mandarin", "中文", "汉语", "漢語", "简体中文", "繁體中文")
    token = re.compile(r"[A-Za-z0-9]+|\S")
    longest_sentence = 200
    longest_heading = 22
    paragraph_gap = re.compile(r"[^\S\r\n]{2,}|\t")

    def share(self, text: str) -> float:
        han = len(_HAN.findall(text))
        if len(_KANA_OR_HANGUL.findall(text)) > han / 10:
            return 0.0
        return han / max(han + 2 * len(_OTHER_WORD.findall(text)), 1)

    def standardise(self, text: str) -> str:
        return _DECIMAL_POINT.sub(".", _FULL_STOP.sub("。", _simplify(text).translate(_CHARACTERS)))

    def sentence_ends(self, paragraph: str) -> Iterator[int]:
        closing = closing_quotes(paragraph)
        for match in _TITLE_OR_STOP.finditer(paragraph):
            if not match["stop"]:
                continue
            end = match.end()
            while end < len(paragraph) and (
                paragraph[end] in "'）】" or paragraph[end].isspace() or end in closing
            ):
                end += 1
            if not paragraph.startswith(tuple("，、。！？；"), end):
                yield end

    def tidy(self, sentence: str) -> str:
        sentence = _SPACE_OUTSIDE_LATIN.sub("", " ".join(sentence.split()))
        return re.sub(r"[-—]{2,}|—", "——", re.sub(r"(?:…|\.{3,})+", "……", sentence))


@cache
def segmenter() -> Any:
    """Our own jieba tokenizer: words that a host program adds to the global one would change scores."""
    import jieba

    jieba.setLogLevel(logging.WARNING)
    tokenizer = jieba.Tokenizer()
    # Built directly: jieba's own start-up trusts a cache file in the shared temporary folder.
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer


@cache
def _converter(configuration: str) -> Any:
    from opencc import OpenCC

    return OpenCC(configuration)


def _simplify(text: str) -> str:
    def convert(configuration: str) -> str:
        def run(match: re.Match[str]) -> str:
            converted = _converter(configuration).convert(match[0])
            return converted if len(converted) == len(match[0]) else match[0]

        return re.sub(r"[\u3400-\u9fff]+", run, text)

    simplified = convert("t2s")
    # Taiwan's variants (著 for 着) are ordinary characters in a simplified text, so leave them there.
    traditional = sum(old != new for old, new in zip(text, simplified, strict=True)) > len(text) / 20
    return convert("tw2s").translate(_LEFT_BY_OPENCC).replace("想像", "想象") if traditional else simplified
