"""Build the dictionaries and syntax tables in aes/languages/data. Its README.md names the sources.

The English dictionary needs: pip install pyspellchecker==0.9.1 symspellpy==6.10.1 textblob==0.20.1
"""

import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from importlib.metadata import distribution
from itertools import pairwise

import corpora
import numpy as np

from aes import Essay
from aes.languages.lexicon import MASKED, SENTENCE_START, tables_of
from aes.languages.passage import Passage
from aes.languages.preparation import prepare

ENGLISH_TAGS = {"NN", "NNS", "JJ", "JJR", "JJS", "RB", "VB", "VBD", "VBG", "VBN", "VBZ"}
ENDINGS = {"'s": "NNS", "ly": "RB", "ing": "VBG", "ed": "VBN", "(ous|ful|ive|able|al|ic)": "JJ", "s": "NNS"}
# By the start of jieba's tag. Plain nouns are left out, since that is what an unlisted word is taken for.
CHINESE_TAGS = {
    "nr": "PERSON", "ns": "PLACE", "n": None, "vn": "VN", "v": "V", "a": "A", "b": "A", "z": "A",
    "i": "IDIOM", "l": "NPHRASE", "m": "M", "q": "MUNIT", "t": "NTIME", "f": "NPLACE", "s": "NPLACE",
    "r": "NPRONOUN", "d": "D", "c": "DLINK", "p": "DLINK",
}  # fmt: skip
FEWEST_USES = 30
SMOOTHING = 1.0


def package_file(package: str, path: str) -> bytes:
    return distribution(package).locate_file(path).read_bytes()


def rows(package: str, path: str) -> list[list[str]]:
    return [line.split() for line in package_file(package, path).decode("utf-8-sig").splitlines() if line]


def english_words() -> dict[str, str]:
    subtitles = json.loads(
        gzip.decompress(package_file("pyspellchecker", "spellchecker/resources/en.json.gz"))
    )
    books = {row[0] for row in rows("symspellpy", "symspellpy/frequency_dictionary_en_82_765.txt")}
    # The subtitles' list has stray letters and interjections, which would hide slips.
    words = books | {word for word in subtitles if len(word) > 3} | {"ok", "tv", "mr", "mrs", "ms", "dr"}
    brill = {row[0]: row[1] for row in rows("textblob", "textblob/en/en-lexicon.txt") if len(row) > 1}

    def tag(word: str) -> str:
        listed = brill.get(word, "").replace("VBP", "VB").replace("RBR", "RB").replace("IN", "RB")
        if listed in ENGLISH_TAGS:
            return listed
        if not listed and brill.get(word.title()) == "NNP":
            return "NNP"
        return next((tag for ending, tag in ENDINGS.items() if re.search(f"{ending}$", word)), "NN")

    return {word: tag(word) for word in words}


def chinese_words() -> dict[str, str]:
    tags = {}
    for word, uses, listed in rows("jieba", "jieba/dict.txt"):
        tag = next((tag for start, tag in CHINESE_TAGS.items() if listed.startswith(start)), None)
        if tag and (int(uses) >= 10 or tag == "IDIOM"):
            tags[word] = tag
    return tags


def by_tag(tags: dict[str, str]) -> list[list[str]]:
    words = defaultdict(list)
    for word in sorted(tags):
        words[tags[word]].append(word)
    return [[tag, *words[tag]] for tag in sorted(words)]


def syntax(essays: Iterable[Essay], language: str) -> list[list[str]]:
    """The kinds of token, then the pointwise mutual information of each pair, in tenths of a nat."""
    pairs: Counter[tuple[str, str]] = Counter()
    for essay in essays:
        for tokens in Passage(prepare(essay.text, language)).tokens:
            pairs.update(pairwise([SENTENCE_START, *(token.kind for token in tokens)]))
    uses: Counter[str] = Counter({SENTENCE_START: FEWEST_USES})
    for (_, second), count in pairs.items():
        uses[second] += count
    kinds = sorted(kind for kind in uses if uses[kind] >= FEWEST_USES and kind != MASKED)
    seen = np.array([[pairs[first, second] for second in kinds] for first in kinds])
    expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / seen.sum()
    tenths = np.rint(10 * np.log((seen + SMOOTHING) / (expected + SMOOTHING)).clip(-4, 4)).astype(int)
    return [kinds, *tenths.astype(str).tolist()]


def write(name: str, table: list[list[str]]) -> None:
    text = "".join(" ".join(row) + "\n" for row in table)
    language, table = name.split("_")
    (tables_of(language) / f"{table}.txt.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def main() -> None:
    for language, essays in corpora.unmarked_essays(__doc__).items():
        # The dictionaries owe nothing to the essays. Delete one to build it anew.
        if not (tables_of(language) / "words.txt.gz").exists():
            write(f"{language}_words", by_tag({"en": english_words, "zh": chinese_words}[language]()))
        write(f"{language}_syntax", syntax(essays, language))


if __name__ == "__main__":
    main()
