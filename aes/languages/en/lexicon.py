"""English words and habits."""

import re
from collections.abc import Sequence

from aes.languages.en.rules import English
from aes.languages.lexicon import MASKED, Lexicon, Token

# Anonymised corpora put @CAPS1 or Generic_Name where a name stood.
_MASK = re.compile(r"(?:@[A-Z]+\d*|[A-Za-z]+(?:_[A-Za-z]+)+)(?:'s)?")
_PIECE = re.compile(rf"{_MASK.pattern}|{English.token.pattern}")
_AFFIX = re.compile(r"^(?:non|un|re|pre|anti|multi|cyber)(?=.{4})|(?:'s|less)$")
_ENDING = re.compile(r"(?<=...)(?:'s|ies|ied|ly|(?:[ey]|(?<=([bdgmnpt]))\1)?(?:ing|ers?|ed|es|(?<!s)s)?)$")
_STEM_LETTERS = 6
_PARTS = {"NN": "noun", "VB": "verb", "JJ": "adjective", "RB": "adverb"}

_FUNCTION_WORDS = """
a an the this that these those some any no every each all both either neither another other others such much
many more most few less several own same i me my mine myself we us our ours ourselves you your yours yourself
he him his himself she her hers herself it its itself they them their theirs themselves one someone somebody
something anyone anything everyone everybody everything nobody nothing who whom whose which what whatever
when where why how whether am is are was were be been being have has had having do does did doing done can
could will would shall should may might must cannot can't couldn't won't wouldn't shouldn't don't doesn't
didn't isn't aren't wasn't weren't haven't hasn't i'm i've i'll i'd you're you've you'll we're we've we'll
they're they've they'll he's she's it's that's there's what's let's of in on at to for from by with without
about against between among into onto through throughout during before after above below up down out off over
under around across along within upon toward towards like as than and or but nor so yet if because although
though while since unless until whereas however therefore thus then also not never always often just only
even still too very really well there here now again ever already get gets got getting go going make makes
"""


def _any_of(phrases: str) -> str:
    return rf"\b(?:{'|'.join(phrase.strip() for phrase in phrases.split(','))})\b"


def _phrases(phrases: str) -> re.Pattern[str]:
    """Also with a capital. That is several times quicker than ignoring case."""
    either_case = re.sub(r"(?:^|(?<=,))\s*([a-z])", lambda first: f"[{first[1]}{first[1].upper()}]", phrases)
    return re.compile(_any_of(either_case))


_GRAMMAR_SLIPS = r"""
a (?!one|once|eu|and\b|or\b|in\b|is\b|average)[aeio][a-z]+, an [bcdfgjklmnpqrstvwy][a-z]+,
(?:[Tt]hey|[Ww]e|[Pp]eople) (?:is|was|has|does|doesn't|wants|needs|thinks|gets),
(?<![Dd]oes )(?<![Dd]id )(?<!will )(?<!would )(?<!can )(?:[Hh]|[Ss]h)e (?:don't|have|do|are|want|need|think),
it (?:don't|are), I (?:is|has|are), (?:could|would|should|must) of,
(?:can|could|will|would|should|must|don't|didn't|doesn't) (?:to|has|gets|makes|helps|goes|got|went|did|been),
(?:more|less|better|rather|worse|other) then, more (?:better|easier|safer|harder|faster|happier|smarter),
their (?:is|are|was|were|not|a|going), there (?:own|phones?|friends?|parents|kids|life|lives|family|homes?),
your (?:not|a|an|going|gonna|doing|in|on|the), its (?:a|an|not|the|just|going|because|like|good|important),
(?:is|are|way|be) to (?:much|many|hard|late), (?:this|that) (?:are|things|reasons), these (?:is|thing|reason),
(?:don't|didn't|can't|won't) \w+ (?:no|nothing|nobody), (?:is|are|was|were) (?:suppose|use|allow) to,
(?:many|several|few) (?:student|thing|reason|person|way|car|time), peoples, childrens,
(?P<twice>(?!that|had|very)[a-z]+) (?P=twice)"""


class EnglishLexicon(Lexicon):
    code = English.code
    function_words = frozenset(_FUNCTION_WORDS.split())
    long_word = 8
    most_long_words = 0.72
    most_obscure_words = 0.42
    punctuation = {  # noqa: RUF012
        "commas": ",、",
        "question_marks": "?",
        "exclamation_marks": "!",
        "quotation_marks": '"',
        "colons_and_semicolons": ":;",
    }
    habits = {  # noqa: RUF012
        "connectives": _phrases(
            """however, therefore, thus, hence, moreover, furthermore, additionally, consequently, although,
            though, despite, whereas, nevertheless, nonetheless, instead, otherwise, similarly, likewise,
            meanwhile, overall, ultimately, finally, lastly, firstly, secondly, because, since, also, yet,
            for example, for instance, such as, in addition, as a result, in fact, on the other hand,
            in contrast, in conclusion, not only, as well, due to, rather than, according to, in order to"""
        ),
        "subordination": _phrases("which, who, whom, whose, while, when, where, whether, unless, until, if"),
        "hedges": _phrases("may, might, could, perhaps, likely, possibly, often, seems?, tends?, suggests?"),
        "first_person": _phrases("i, me, my, mine, myself"),
        "second_person": _phrases("you, your, yours, yourself"),
        "informal_words": _phrases(
            """gonna, wanna, gotta, kinda, yeah, ok, okay, stuff, things?, guys?, cool, awesome, lots, a lot,
            really, u, ur, cuz, lol, etc, ect, kids?, good, bad, big"""
        ),
        "abstract_nouns": re.compile(r"(?<=[a-z]{3})(?:[st]ion|ment|ness|ity|ities|[ae]nce|ism|ship)s?\b"),
        "comparisons": _phrases("like an?, as if, as though, just as, compared (?:to|with), unlike, imagine"),
        "source_mentions": _phrases(
            "according to, the (?:author|article|text|passage), paragraph, source \\d, states, study, studies"
        ),
        "grammar_slips": re.compile(_any_of(_GRAMMAR_SLIPS)),
        "missing_apostrophes": _phrases(
            "(?:[Dd]o|does|did|is|are|was|were|have|has|ca|wo|would|could|should)nt, im, ive, thats, theres,"
            "whats, youre, theyre"
        ),
        "missing_capitals": re.compile(r"^[a-z]|\bi\b(?!\.)", re.MULTILINE),
        "stray_capitals": re.compile(
            r"(?<=[a-z,] )(?:The|And|But|To|Of|In|It|Is|Are|You|They|We|That|This|So|If|Because|People)\b"
        ),
    }
    signpost = _phrases(
        """first(?:ly)?, second(?:ly)?, third(?:ly)?, next, another, finally, last(?:ly)?, furthermore,
        moreover, in addition, additionally, however, on the other hand, to begin, to start, one reason"""
    )
    closing = _phrases(
        """in conclusion, to conclude, in summary, to sum, all in all, overall, in the end, ultimately,
        in closing, therefore, for these reasons, as you can see"""
    )
    references = re.compile(
        r"(?:works?|sources) cited\b|(?:bibliography|references?|sources?|citations?)(?::|\.?$)",
        re.IGNORECASE,
    )
    closing_note = re.compile(
        r"[(\[]?(?:(?i:(?:total )?word(?: ?count|s)\W*[\d,]+(?: words)?|(?:about )?[\d,]+ words)[)\].]*"
        r"|(?i:(?:written )?by:?|name:|author:|teacher:)(?: [A-Z][\w.'-]*){1,4}[)\]]?"
        r"|(?i:thank(?:s| you) for (?:reading|listening|your time)(?: my \w+| this)?"
        r"|sent from my [\w ]{1,20})[.!]*)"
    )
    valediction = re.compile(
        r"(?:yours )?(?:sinc[ei]?a?re?a?le?y|faithfully|respectfully)(?: yours)?\b(?!,? (?:i|we)\b)"
        r"|(?:yours(?: truly)?|(?:(?:best|kind|warm|with)(?: all)?(?: my)? )?(?:regards|wishes|respect)"
        r"|from|love|best|signed|cheers|your (?:\w+ )?student)(?:[,:](?: \S+){0,4}$|$)"
        r"|(?:(?:many )?thanks|thank you)(?: for [\w ]{1,25})?(?:,(?-i:(?: [A-Z]\S*){0,4}))?$",
        re.IGNORECASE,
    )
    task_words = """prompt task essay set question topic exam examination test quiz midterm final mock
    assignment homework paper unit week term semester grade year class period section part version form draft
    write writing explain discuss argue argument argumentative persuasive opinion position support reason
    example detail specific include sure response article passage evidence claim introduction body conclusion
    agree disagree use using read letter convince english untitled"""

    def split(self, sentence: str) -> list[str]:
        return _PIECE.findall(sentence)

    def content_word(self, word: str) -> Token:
        text = word.lower()
        if _MASK.fullmatch(word):
            return Token(MASKED, MASKED, "name")
        stem = _ENDING.sub("", text)[:_STEM_LETTERS]
        tag = self.tags.get(text) or self.tags.get(_AFFIX.sub("", text, count=1))
        if tag == "NNP" or (tag is None and (word.istitle() or (word.isupper() and len(word) <= 4))):
            return Token(text, "NNP", "name", stem, self.zipf(text))
        if tag is None:
            return Token(text, "UNKNOWN", "unknown", stem, self.zipf(text))
        return Token(text, tag, _PARTS[tag[:2]], stem, self.zipf(text))

    def units(self, tokens: Sequence[Token]) -> list[str]:
        return [token.text for token in tokens]

    def pieces(self, stem: str) -> Sequence[str]:
        return (stem[:4],)
