"""Put errors into well-written sentences, for the proofreader to find."""

import random
import re
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from string import ascii_lowercase
from typing import NamedTuple

import lemminflect
import pypinyin
import wordfreq

from aes.languages import LEXICONS
from aes.languages.proofreader import ERRORS
from aes.languages.zh.rules import segmenter

RIGHT = 0
SPELLING, GRAMMAR, CAPITAL, PUNCTUATION, GAP = range(1, len(ERRORS) + 1)

Labelled = list[tuple[str, int]]
"""The pieces of a sentence, each with what is wrong with it."""


class Edit(NamedTuple):
    """Replaces so many pieces. If nothing takes their place, the next piece bears the label."""

    replaced: int
    pieces: Sequence[str]
    label: int


Slipper = Callable[[Sequence[str], int], Edit | None]
"""Proposes an error at a position of a sentence, if it can make one there."""


class Corrupter(ABC):
    separator: str
    """Between the pieces of a sentence."""

    def __init__(self, seed: int = 0) -> None:
        self.random = random.Random(seed)

    @abstractmethod
    def shares(self) -> dict[Slipper, float]:
        """How often each kind of error is tried."""

    @abstractmethod
    def pieces(self, sentence: str) -> list[str]:
        """What the errors are put into."""

    def corrupt(self, pieces: Sequence[str], rate: float) -> Labelled:
        """The sentence with about `rate` errors for each piece."""
        shares = self.shares()
        count = int(rate * len(pieces) + self.random.random())
        edits: dict[int, Edit] = {}
        for slipper in self.random.choices(list(shares), list(shares.values()), k=count):
            for position in self.random.sample(range(len(pieces)), len(pieces)):
                is_clear = edits.keys().isdisjoint(range(position - 1, position + 2))
                if is_clear and (edit := slipper(pieces, position)):
                    edits[position] = edit
                    break
        labelled = [(piece, RIGHT) for piece in pieces]
        for position, edit in sorted(edits.items(), reverse=True):
            labelled[position : position + edit.replaced] = [(piece, edit.label) for piece in edit.pieces]
            if not edit.pieces and position < len(labelled):
                labelled[position] = labelled[position][0], edit.label
        return labelled


def confusions(groups: Iterable[Sequence[str]]) -> dict[str, list[str]]:
    """For each member of a group, the others."""
    others = defaultdict(list)
    for group in groups:
        for member in group:
            others[member] += [other for other in group if other != member]
    return dict(others)


def _groups(text: str) -> dict[str, list[str]]:
    return confusions(group.split() for group in text.split(","))


_HOMOPHONES = _groups(
    """their there they're, their there, your you're, its it's, to too, too two, then than, affect effect,
    lose loose, whether weather, were where, were we're, know now, know no, new knew, right write, whole hole,
    accept except, advice advise, buy by, hear here, our are, of off, one won, through threw,
    though thought through, quite quiet, choose chose, principal principle, whose who's, which witch,
    would wood, week weak, piece peace, break brake, passed past, sense since, life live, want won't,
    from form, definitely defiantly, allowed aloud, site sight, role roll, being begin, meet meat,
    college collage, lead led, think thing, feel fell, with whit, they the, and an, safe save, way weigh,
    believe belief, bored board, cause because, waste waist, wait weight, see sea, trying tying"""
)
_AGREEMENT = _groups(
    """is are, is are be, was were, has have, does do, doesn't don't, isn't aren't, wasn't weren't,
    this these, that those, a an, much many, be been being, am is are, another other, other others,
    good well"""
)
_PRONOUNS = _groups(
    """they them their, he him his, she her, we us our, i me my, you your, who which, that what, it its,
    themselves theirselves themself, people peoples, children childrens childs, everyone everyones"""
)
_PREPOSITIONS = ("in", "on", "at", "to", "for", "of", "with", "from", "about", "by")
_ARTICLES = ("the", "a", "an")
_DROPPABLE = {*_PREPOSITIONS, *_ARTICLES, "is", "are", "be", "it", "have", "was", "they", "do", "will"}
_INTRUDERS = (
    "the",
    "the",
    "a",
    "a",
    "to",
    "to",
    "is",
    "are",
    "be",
    "of",
    "for",
    "it",
    "they",
    "more",
    "that",
)
_DERIVATIONS = _groups(
    """ence ent, ance ant, tion te, tion t, ion e, ility le, ty t, ment -, ful -, ness -, ly -, ly le, al -,
    y -, ive ion, ic y, ous -, ity -"""
)


class EnglishCorrupter(Corrupter):
    separator = " "
    lexicon = LEXICONS["en"]

    def pieces(self, sentence: str) -> list[str]:
        return self.lexicon.split(sentence)

    def shares(self) -> dict[Slipper, float]:
        return {
            self.verb_form: 20,
            self.noun_number: 10,
            self.word_form: 6,
            self.swap_among(_AGREEMENT, GRAMMAR): 11,
            self.swap_among(_PRONOUNS, GRAMMAR): 4,
            self.swap_among(_HOMOPHONES, SPELLING): 9,
            self.preposition: 6,
            self.intruder: 7,
            self.dropped_word: 10,
            self.word_order: 3,
            self.misspelling: 5,
            self.capital: 4,
            self.apostrophe: 2,
            self.comma: 2,
        }

    def swap_among(self, others: dict[str, list[str]], label: int) -> Slipper:
        return lambda words, at: self._one_of(others.get(words[at].lower(), ()), words[at], label)

    def verb_form(self, words: Sequence[str], at: int) -> Edit | None:
        word = words[at].lower()
        after_cue = at and words[at - 1] in ("to", "can", "will", "would", "should", "could", "they", "you")
        if after_cue or self.lexicon.tags.get(word, "").startswith("VB"):
            return self._one_of(_inflections(word, "VERB"), words[at], GRAMMAR)
        return None

    def noun_number(self, words: Sequence[str], at: int) -> Edit | None:
        if self.lexicon.tags.get(words[at]) in ("NN", "NNS"):
            return self._one_of(_inflections(words[at], "NOUN"), words[at], GRAMMAR)
        return None

    def word_form(self, words: Sequence[str], at: int) -> Edit | None:
        return self._one_of(_relatives(words[at]), words[at], GRAMMAR)

    def preposition(self, words: Sequence[str], at: int) -> Edit | None:
        return self._one_of(_PREPOSITIONS, words[at], GRAMMAR) if words[at] in _PREPOSITIONS else None

    def intruder(self, words: Sequence[str], at: int) -> Edit | None:
        if not at or not words[at].isalpha():
            return None
        return Edit(0, [self.random.choice((*_INTRUDERS, words[at - 1].lower()))], GRAMMAR)

    def dropped_word(self, words: Sequence[str], at: int) -> Edit | None:
        return Edit(1, [], GAP) if words[at] in _DROPPABLE else None

    def word_order(self, words: Sequence[str], at: int) -> Edit | None:
        pair = words[at : at + 2]
        return Edit(2, pair[::-1], GAP) if at and len(set(pair)) == 2 and "".join(pair).isalpha() else None

    def misspelling(self, words: Sequence[str], at: int) -> Edit | None:
        word = words[at]
        if len(word) < 4 or not word.isalpha():
            return None
        cut = self.random.randrange(1, len(word) - 1)
        head, tail = word[:cut], word[cut:]
        letter = self.random.choice("aeiou" if tail[0] in "aeiou" else ascii_lowercase)
        typos = (
            head + tail[1:],
            head + tail[0] + tail,
            head + letter + tail[1:],
            head + tail[1::-1] + tail[2:],
        )
        return self._one_of(typos, word, SPELLING)

    def capital(self, words: Sequence[str], at: int) -> Edit | None:
        word = words[at]
        if word.istitle() and (at == 0 or word == "I" or self.lexicon.tags.get(word.lower()) == "NNP"):
            return Edit(1, [word.lower()], CAPITAL)
        if word.islower() and self.random.random() < 0.04:
            return Edit(1, [word.capitalize()], CAPITAL)
        return None

    def apostrophe(self, words: Sequence[str], at: int) -> Edit | None:
        word = words[at]
        if "'" in word[1:]:
            return Edit(1, [word.replace("'", "")], PUNCTUATION)
        if self.lexicon.tags.get(word) == "NNS" and word.endswith("s") and self.random.random() < 0.2:
            return Edit(1, [word[:-1] + "'s"], PUNCTUATION)
        return None

    def comma(self, words: Sequence[str], at: int) -> Edit | None:
        if words[at] == ",":
            return Edit(1, [], PUNCTUATION)
        return Edit(0, [","], PUNCTUATION) if at and self.random.random() < 0.03 else None

    def _one_of(self, choices: Iterable[str], word: str, label: int) -> Edit | None:
        others = [choice for choice in choices if choice.lower() != word.lower()]
        if not others:
            return None
        chosen = self.random.choice(others)
        return Edit(1, [chosen.capitalize() if word[0].isupper() else chosen], label)


@cache
def _inflections(word: str, part: str) -> list[str]:
    lemmas = lemminflect.getAllLemmas(word, part).get(part, ())
    tables = (lemminflect.getAllInflections(lemma, part) for lemma in lemmas[:1])
    forms = {form for table in tables for spellings in table.values() for form in spellings}
    return sorted(form for form in forms if form.isalpha())


@cache
def _relatives(word: str) -> list[str]:
    """Common words of another part of speech with the same root."""
    lexicon = LEXICONS["en"]
    forms = (
        word.removesuffix(ending) + other.strip("-")
        for ending, others in _DERIVATIONS.items()
        if ending == "-" or word.endswith(ending)
        for other in others
    )
    if len(word) < 4 or word in lexicon.function_words:
        return []
    return sorted(
        {form for form in forms if len(form) > 3 and form in lexicon.tags and lexicon.zipf(form) > 3.5}
    )


_LOOK_ALIKES = """
己已 未末 拨拔 逐遂 仍扔 辨辩辫瓣 侯候 茶荼 折拆析 即既 戊戌戍 免兔 崇祟 裁栽载 贪贫 侍待持 历厉
幻幼 徒徙 恕怒怨 博搏膊傅 竟竞 燥躁澡操噪 喝渴竭揭 赖懒 堕坠 蓝篮 暑署 历沥 锻煅 密蜜 慕幕墓暮募
要耍 兵乒 刺剌 干千于 士土 人入 今令 问间 住往 侧测 暖缓援 峰锋蜂 浇绕饶挠烧 检捡俭险验 偏编遍骗
壁璧 哀衰衷 肓盲 冶治 贷货 抢枪 倍陪培赔 慨概溉 载戴 脑恼 籍藉 漂飘 练炼拣 穿穷 拢扰 孤狐弧 例倒
悔诲侮 陷馅焰 稍梢消 情晴睛精 辛幸 泊伯拍 瑞端喘 励厉 抵低底 境镜 淡谈 诚城 感憾撼 径经 坚竖 望忘
苦若 复夏
"""
LOOK_ALIKES = _LOOK_ALIKES.split()
_BLURRED_SOUNDS = re.compile(r"(?<=[zcs])h|(?<=[ie]n)g")
_PARTICLES = confusions(["的地得", "的地", "的得", "在再", "做作", "那哪", "象像", "他它", "以已", "到道"])
_SWAPPED_WORDS = 0.3
_RAREST_DRAWN = 2e-7
_EMPTY_CHARACTERS = "的了是在使和被把对有着也而所都"


@cache
def sound(character: str) -> str:
    """Pinyin without the tone, and without differences that many speakers do not make."""
    return _BLURRED_SOUNDS.sub("", "".join(pypinyin.lazy_pinyin(character, errors="ignore")))


class ChineseCorrupter(Corrupter):
    separator = ""
    lexicon = LEXICONS["zh"]

    def __init__(self, text: str, miswritten: dict[str, list[str]], seed: int = 0) -> None:
        """`text` shows how common each character is, and `miswritten` what writers have put for some."""
        super().__init__(seed)
        self.miswritten = miswritten
        self.counts = Counter(filter(sound, text))
        by_sound = defaultdict(list)
        for character in self.counts:
            by_sound[sound(character)].append(character)
        self.homophones = confusions(by_sound.values())
        self.look_alikes = confusions(LOOK_ALIKES)
        self.characters = list(self.counts)
        self._tokens = cache(self.lexicon.tokens)
        self.like_words = defaultdict(list)
        for word, frequency in wordfreq.get_frequency_dict("zh", "large").items():
            if len(word) > 1 and segmenter().FREQ.get(word) and all(map(sound, word)):
                # Rare words are drawn more often than they are used, as they are what the essays lack.
                self.like_words[self._kind(word)] += [word] * round((frequency / _RAREST_DRAWN) ** 0.5)

    def pieces(self, sentence: str) -> list[str]:
        """Some words are swapped for others of their kind, or the few essays would be learned by heart."""
        words = [token.text for token in self._tokens(sentence)]
        for at, word in enumerate(words):
            if self.random.random() < _SWAPPED_WORDS and word not in self.lexicon.function_words:
                words[at] = self.random.choice(self.like_words.get(self._kind(word)) or [word])
        return list("".join(words))

    def _kind(self, word: str) -> tuple[str, int]:
        return self.lexicon.tags.get(word, "N"), len(word)

    def shares(self) -> dict[Slipper, float]:
        return {
            self.homophone: 50,
            self.known_mistake: 14,
            self.look_alike: 9,
            self.any_character: 6,
            self.particle: 11,
            self.intruder: 5,
            self.dropped_character: 4,
            self.character_order: 3,
        }

    def homophone(self, characters: Sequence[str], at: int) -> Edit | None:
        others = self.homophones.get(characters[at])
        # Writers seldom get the commonest characters wrong, and tend to put a common one for a rarer one.
        if not others or self.random.random() > (150 / self.counts[characters[at]]) ** 0.5:
            return None
        return Edit(1, self.random.choices(others, [self.counts[other] ** 0.5 for other in others]), SPELLING)

    def known_mistake(self, characters: Sequence[str], at: int) -> Edit | None:
        others = self.miswritten.get(characters[at])
        if not others or self.random.random() * self.counts[characters[at]] > 300:
            return None
        return Edit(1, [self.random.choice(others)], SPELLING)

    def look_alike(self, characters: Sequence[str], at: int) -> Edit | None:
        others = self.look_alikes.get(characters[at])
        if not others or self.random.random() * self.counts[characters[at]] > 300:
            return None
        return Edit(1, [self.random.choice(others)], SPELLING)

    def any_character(self, characters: Sequence[str], at: int) -> Edit | None:
        return Edit(1, [self.random.choice(self.characters)], SPELLING) if sound(characters[at]) else None

    def particle(self, characters: Sequence[str], at: int) -> Edit | None:
        others = _PARTICLES.get(characters[at])
        if not others or (characters[at] == "的" and self.random.random() > 0.25):
            return None
        return Edit(1, [self.random.choice(others)], GRAMMAR)

    def intruder(self, characters: Sequence[str], at: int) -> Edit | None:
        return Edit(0, [self.random.choice(_EMPTY_CHARACTERS + characters[at])], GRAMMAR)

    def dropped_character(self, characters: Sequence[str], at: int) -> Edit | None:
        return Edit(1, [], GAP) if sound(characters[at]) else None

    def character_order(self, characters: Sequence[str], at: int) -> Edit | None:
        pair = characters[at : at + 2]
        return Edit(2, pair[::-1], GAP) if len(set(pair)) == 2 and all(map(sound, pair)) else None
