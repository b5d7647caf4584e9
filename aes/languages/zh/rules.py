"""How Chinese is written, simplified or traditional: its characters, sentences and labels."""

import logging
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from aes.languages.characters import RADICALS, plain_letters, visible
from aes.languages.rules import TYPOGRAPHY, Encoder, Language, closing_quotes
from aes.languages.zh.proofreader import ChineseProofreader

_HAN = re.compile(r"[\u3400-\u9fff]")
_KANA_OR_HANGUL = re.compile(r"[\u3041-\u30fa\uac00-\ud7a3]")
_OTHER_WORD = re.compile(r"[^\W\d_\u3400-\u9fff]+")
_CHARACTERS = RADICALS | TYPOGRAPHY | str.maketrans(",;:!?()．｡､⋯", "，；：！？（）.。、…")
_LEFT_BY_OPENCC = str.maketrans("揹伕暱徵", "背夫昵征")
_FULL_STOP = re.compile(r"(?<![A-Za-z0-9.])\.(?!\.)|(?<!\.)\.(?![A-Za-z0-9.])")
_DECIMAL_POINT = re.compile(r"(?<=\d)。(?=\d)")
_TITLE_OR_STOP = re.compile(r"《[^《》]{0,40}》|(?P<stop>(?:[。！？；…]|\.{3})[。！？；….\s]*)")
_SPACE_OUTSIDE_LATIN = re.compile(r"(?<![A-Za-z]) | (?![A-Za-z])")
_LABEL = re.compile(
    r"(?:学生)?(?:姓名|作者|班级|学号|考号|座位?号|学校|日期|科目|题目|标题|(?:指导)?[教老]师)：[^，。！？]{0,30}。?"
    r"|[\d〇零一二三四五六七八九十]{2,4}[年./-][\d一二三四五六七八九十]{1,2}[月./-]?(?:[\d一二三四五六七八九十]{1,3}[日号]?)?。?"
    r"|\d{1,2}月\d{1,2}[日号]。?"
    r"|—{0,2}\w{0,12}(?:[高初][一二三]|[一二三四五六七八九]年级)（?[\d一二三四五六七八九十]+）?班\w{0,4}。?"
)


class Chinese(Language):
    code = "zh"
    name = "Chinese"
    other_names = ("chinese", "cn", "zho", "chi", "mandarin", "中文", "汉语", "漢語", "简体中文", "繁體中文")
    miner_encoder = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    miner_layers = 4
    token = re.compile(r"[A-Za-z0-9]+|\S")
    longest_sentence = 200
    long_sentence = 120
    longest_heading = 22
    longest_title_with_stop = 11
    full_stop = "。"
    stops = "。！？…"
    clause_stops = "；："
    closers = "\"'）】"
    salutation = re.compile("[尊敬亲][敬爱]的")
    statement = re.compile("我(?![们国])")
    opening = re.compile("，$|题记")
    other_view = re.compile(
        "(?:有|有的|有些|许多|很多|不少)人.{0,4}(?:说|认为|觉得|以为|问)|你[也或可].?会[说问]|诚然"
    )
    turn = re.compile("但|然而|可是|不过|其实|殊不知|不然|固然")
    paragraph_gap = re.compile(r"[^\S\r\n]{2,}|\t")
    proofreader = ChineseProofreader
    deep_encoder = Encoder(
        "google-bert/bert-base-chinese", "8f23c25b06e129b6c986331a13d8d025a92cf0ea", 412, ""
    )

    def length(self, text: str) -> int:
        """Its 字, without punctuation. A number or a word in Latin letters counts as one.

        >>> from aes.languages import get_language
        >>> get_language("zh").length("我读了20本书。")
        6
        """
        return sum(
            map(str.isalnum, self.token.findall(plain_letters(visible(text).text).translate(RADICALS)))
        )

    def is_label(self, line: str) -> bool:
        return _LABEL.fullmatch(line) is not None

    def share(self, text: str) -> float:
        han = len(_HAN.findall(text))
        if len(_KANA_OR_HANGUL.findall(text)) > han / 10:
            return 0.0
        return han / max(han + 2 * len(_OTHER_WORD.findall(text)), 1)

    def standardise(self, text: str) -> str:
        return _DECIMAL_POINT.sub(".", _FULL_STOP.sub("。", _simplify(text.translate(_CHARACTERS))))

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
