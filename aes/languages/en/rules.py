"""How English is written: its characters, sentences and labels."""

import re
from collections.abc import Iterator

from aes.languages.characters import visible
from aes.languages.en.proofreader import EnglishProofreader
from aes.languages.rules import TYPOGRAPHY, Encoder, Language, closing_quotes

# Frequent in English and rare in other languages that use its alphabet.
_TELLTALES = re.compile(
    r"\b(?:the|and|to|of|is|that|it|you|they|be|for|have|are|not|with|this|can|because|would|should|will"
    r"|if|but|we|their|there|people|when|what|my|your|from|or|she|his|was|were|like|think|about|more|how"
    r"|them|our|some|get|could|many|one|by|at|has|had|why|which|who|its|very|than|these|other)\b"
)
_USUAL_TELLTALE_SHARE = 0.25
_ANY_WORD = re.compile(r"[\u3400-\u9fff]{1,2}|[^\W\d_\u3400-\u9fff]+")
_WORD = re.compile(r"[^\W_]+(?:'[^\W\d_]+)*")
_STOP = re.compile(r"[.!?…](?:\s*[.!?…])*")
_ABBREVIATION = re.compile(
    r"(?:(?<![\w'])(?:mrs?|ms|dr|prof|st|jr|sr|vs|mt|para?|pg|approx|www|[a-hj-z])|(?<=\.)i)$", re.IGNORECASE
)
_CLOSERS = re.compile(r"[\"')\]]*")
_CONTINUATION = re.compile(r"\s*(?:[,;:]|(?:com|org|gov|edu|net|html|e\.)(?:\b|(?<=\.)))")
_LOWER_CASE = re.compile(r"\s*[a-z]")
_BROKEN_WORD = re.compile(r"(?<![A-Za-z])([A-Za-z]+)-[ \t]*[\r\n]\s*([a-z]+)")
_FIELD = re.compile(
    r"(?:(?:student|full|first|last|due) )?(?:name|student|author|teacher|instructor|class|course|subject"
    r"|period|grade|date|due|title|assignment|school|id)(?: name| id| number| no\.)?:(?: \S+){0,8}$",
    re.IGNORECASE,
)
_MINOR_IN_LABELS = re.compile(
    r"an?|the|and|or|but|of|in|on|at|to|for|by|from|with|as|vs|de|del|da|la|van|von|der|bin|al"
    r"|grade|period|block|hour|class|year|may|will|[a-z]"
)


class English(Language):
    code = "en"
    name = "English"
    other_names = ("english", "eng", "英文", "英语", "英語")
    miner_encoder = "sentence-transformers/all-MiniLM-L6-v2"
    miner_layers = 3
    token = re.compile(rf"{_WORD.pattern}|\S")
    longest_sentence = 150
    long_sentence = 60
    longest_heading = 14
    longest_title_with_stop = 9
    full_stop = "."
    stops = ".!?…"
    clause_stops = ":"
    closers = "\"')]"
    salutation = re.compile(r"(?:dear|to whom)\b", re.IGNORECASE)
    statement = re.compile(r"^(?!why|how|what).*\b(?:i|my|is|are|was|were)\b", re.IGNORECASE)
    opening = re.compile(r",$|^(?i:dear)\b.*\.$")
    other_view = re.compile(
        r"\b(?:some|many|others?|critics|opponents|people|one|you|they|someone)(?: \w+){0,3}?"
        r" (?:say|argue|think|believe|claim|feel|ask|object|disagree|worry)s?\b"
        r"|\b(?:admittedly|granted|it is true|it (?:may|might|could|can) be argued)\b",
        re.IGNORECASE,
    )
    turn = re.compile(
        r"^\W*(?:yet|still|nevertheless|nonetheless|even so|even though|(?:al)?though|while)\b"
        r"|\b(?:however|but)\b",
        re.IGNORECASE,
    )
    paragraph_gap = re.compile(r"[^\S\r\n]{3,}|\t")
    proofreader = EnglishProofreader
    deep_encoder = Encoder("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b", 500, " ")

    def length(self, text: str) -> int:
        """Its words, as a word processor counts them.

        >>> from aes.languages import get_language
        >>> get_language("en").length("It's a well-known fact — 3.5 times.")
        6
        """
        return sum(any(map(str.isalnum, word)) for word in visible(text).text.replace("—", " ").split())

    def is_label(self, line: str) -> bool:
        if _FIELD.match(line):
            return True
        words = _WORD.findall(line)
        # Capitals show nothing where every letter is one, or in a sentence of one word.
        if (line.isupper() and len(words) > 4) or line.endswith(("!", "?")):
            return False
        if len(words) == 1 and line.endswith(".") and self.lexicon.tokens(line)[0].part != "name":
            return False
        major = [word for word in words if not _MINOR_IN_LABELS.fullmatch(word.lower())]
        is_capitalised = not any(word[0].islower() for word in major)
        return bool(major) and is_capitalised and not self.lexicon.has_function_word(" ".join(major))

    def rejoin_broken_words(self, text: str) -> str:
        return _BROKEN_WORD.sub(_rejoin, text)

    def share(self, text: str) -> float:
        words = len(_ANY_WORD.findall(text))
        return min(1.0, len(_TELLTALES.findall(text.lower())) / max(words, 1) / _USUAL_TELLTALE_SHARE)

    def standardise(self, text: str) -> str:
        return text.translate(_CHARACTERS)

    def sentence_ends(self, paragraph: str) -> Iterator[int]:
        closing = closing_quotes(paragraph)
        for stop in _STOP.finditer(paragraph):
            start, end = stop.span()
            before = paragraph[max(start - 8, 0) : start]
            decimal = before[-1:].isdigit() and paragraph[end : end + 1].isdigit()
            if stop[0] == "." and (decimal or _ABBREVIATION.search(before)):
                continue
            closers = _CLOSERS.match(paragraph, end)
            closed = closers.end() if closers else end
            glued = paragraph[closed : closed + 1].isalnum()
            if glued and paragraph[closed - 1] == '"' and closed - 1 not in closing:
                closed -= 1
            trails_off = "…" in stop[0] or stop[0].count(".") > 1
            quoted_question = closed > end and stop[0] != "."
            runs_on = (trails_off or quoted_question) and _LOWER_CASE.match(paragraph, closed)
            if not runs_on and not _CONTINUATION.match(paragraph, closed):
                yield closed

    def tidy(self, sentence: str) -> str:
        if "\n" in sentence or "\r" in sentence:
            sentence = self.rejoin_broken_words(sentence)
        sentence = " ".join(sentence.replace("…", "...").replace("—", " - ").replace("--", " - ").split())
        sentence = re.sub(r" (?=[,.;:!?])", "", sentence)
        return re.sub(r"(?<=[,.;:!?])(?=[A-Za-z])", " ", sentence)


_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_CHARACTERS = _FULL_WIDTH | TYPOGRAPHY | {ord("。"): "."}


def _rejoin(match: re.Match[str]) -> str:
    """A hyphen at a line's end is the typesetter's if the halves make a word, and else the writer's."""
    from wordfreq import zipf_frequency

    first, second = match.groups()
    rarer_half = min(zipf_frequency(first, "en"), zipf_frequency(second, "en"))
    whole = zipf_frequency(first + second, "en")
    return first + second if whole >= min(rarer_half, 2.5) else f"{first}-{second}"
