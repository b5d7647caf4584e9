"""Names, dates, sign-offs, links and the way a text was typed must not change what is scored."""

import pytest

import aes
from aes.core.argument import Argument
from aes.features import extract
from aes.languages import detect_language, get_language
from aes.languages.preparation import prepare
from aes.screening.setting_aside import screen

both = pytest.mark.parametrize("language", ["en", "zh"])


@pytest.fixture
def plain(examples, language):
    """An essay without its title."""
    return (examples / f"essays/{language}-01.txt").read_text("utf-8").strip().split("\n\n", 1)[1]


def scored(text, language, **options):
    document = screen(prepare(text, language), **options).document
    return [(sentence.paragraph, sentence.text) for sentence in document.sentences]


@pytest.mark.parametrize(
    ("language", "heading"),
    [
        ("en", "Amy S.\nMr Jones\nEnglish 9\n12 March 2024\n\nLet the Day Start Later"),
        ("en", "Martin Brown Jr.\nSept. 2024\nLet the School Day Start Later."),
        ("en", "Amy Smith\nWhy school should start later."),
        ("en", "Name\nAmy Smith\nClass\n9B\nTeacher\nMr. Jones\nDate\n12 Sept. 2024\nTask\nEssay 2\nSleep"),
        ("en", "Name: Amy S.  Class: 9B  Date: 12 March 2024  Teacher: Mr. Jones"),
        ("en", "Smith, Amy J.\nAssignment: persuasive essay.\nhttps://example.org/class/9b"),
        ("zh", "慢下来，才能走得远。"),
        ("zh", "姓名：李明。\n高一（3）班\n2024年9月12日\n谈慢。"),
        ("zh", "姓名\n李明\n班级\n高一3班\n学号\n12\n日期\n9月12日\n教师\n王老师\n谈慢"),
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_heading_counts_for_nothing(language, plain, heading, gap):
    assert scored(heading + gap + plain, language) == scored(plain, language)


@pytest.mark.parametrize(
    ("language", "opening"),
    [
        ("en", "I think school starts too early."),
        ("en", "Why We Need Sleep\n\nSchool starts too early."),
        ("en", "Dear Principal."),
        ("zh", "谈慢\n\n生活需要慢下来。"),
    ],
)
def test_a_short_first_sentence_stays(language, plain, opening):
    assert scored(f"{opening}\n\n{plain}", language)[0] == (0, opening.split("\n")[-1])


@pytest.mark.parametrize(
    ("language", "ending"),
    [
        ("en", "Ann Lee"),
        ("en", "Ann Lee Jr."),
        ("en", "Ann Lee, Year 9\n12 Sept. 2024"),
        ("en", "Sincerely,\nA worried student"),
        ("en", "Yours faithfully, Ann Lee"),
        ("en", "Thank you for reading!"),
        ("en", "Sent from my iPhone"),
        ("zh", "写于2025年春。"),
        ("en", "Thank you,\nAnn"),
        ("en", "https://www.example.org/news/2023/schools?page=2"),
        ("en", "ann.lee@example.org"),
        ("en", "a" * 5000),
        ("zh", "此致\n敬礼！\n李明\n2024年9月12日"),
        ("zh", "高一（3）班 李明"),
        ("zh", "https://example.org/zuowen/1.html"),
        ("zh", "啊" * 5000),
    ],
    ids=lambda value: value[:20],
)
@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
def test_an_ending_counts_for_nothing(language, plain, ending, gap):
    assert scored(plain + gap + ending, language) == scored(plain, language)


@pytest.mark.parametrize(
    ("language", "ending"),
    [
        ("en", "Vote yes."),
        ("en", "Act Now!"),
        ("en", "and that is why we should"),
        ("en", "From now on, let us sleep."),
        ("zh", "慢下来吧！"),
        ("zh", "传递更是一项崇高的使命"),
    ],
)
def test_a_short_last_sentence_stays(language, plain, ending):
    assert scored(f"{plain}\n\n{ending}", language)[-1][1] == ending


@pytest.mark.parametrize("language", ["en"])
def test_the_close_of_a_letter_counts_only_for_graders_of_format_1(language, plain):
    letter = f"Dear Principal,\n\n{plain}"
    assert scored(f"{letter}\n\nYours faithfully,\nAnn Lee\n12 March", language) == scored(letter, language)
    assert (
        scored(f"{letter}\n\nYours faithfully,\nAnn Lee", language, keep_letter_close=True)[-1][1]
        == "Ann Lee"
    )


@both
def test_a_link_inside_a_sentence_counts_for_nothing(language, plain):
    comma = {"en": ",", "zh": "，"}[language]
    linked = plain.replace(comma, f" (https://example.org/a.b?c=1){comma}", 2)
    assert scored(linked, language) == scored(plain, language)


@both
def test_lines_between_blank_lines_are_no_paragraphs(language, plain):
    sentences = prepare(plain, language).sentences
    last = sentences[-1].paragraph
    blocks = [[plain[s.start : s.end] for s in sentences if s.paragraph == n] for n in range(last + 1)]
    assert scored("\n\n".join(map("\n".join, blocks)), language) == scored(plain, language)


@both
def test_stray_blank_lines_join_no_paragraphs(language, plain):
    for strays in (1, 2):
        text = plain.replace("\n\n", "\n").replace("\n", "\n\n", strays)
        assert scored(text, language) == scored(plain, language)


RETYPINGS = {
    "full width": lambda text: text.translate({code: code + 0xFEE0 for code in range(0x21, 0x7F)}),
    "zero-width spaces": "\u200b".join,
    "radicals": lambda text: text.translate(str.maketrans("人一大方力而长见", "⼈⼀⼤⽅⼒⽽⻓⻅")),
}


@both
@pytest.mark.parametrize("retyping", RETYPINGS)
def test_variant_and_invisible_characters_change_nothing(language, plain, retyping):
    text, rules = RETYPINGS[retyping](plain), get_language(language)
    assert detect_language(text) == language
    assert scored(text, language) == scored(plain, language)
    assert rules.length(text) == rules.length(plain)
    assert prepare(text, language).sentences[-1].end == len(text)


@both
def test_text_without_paragraph_breaks_is_flagged(language, plain):
    texts = [plain, plain.replace("\n\n", " "), plain.split("\n")[0]]
    scores = aes.score([aes.Essay(str(n), text) for n, text in enumerate(texts)], workers=1)
    assert ["no_paragraphs" in flags for flags in scores["flags"]] == [False, True, False]


def test_thousands_of_paragraphs_make_a_bounded_number_of_sentences():
    text = "\n".join(f"The town has {n} books." for n in range(5000))
    sentences = prepare(text, "en").sentences
    assert len(sentences) <= 800
    assert " ".join(sentence.text for sentence in sentences) == text.replace("\n", " ")


def test_a_chinese_clause_that_ends_in_a_semicolon_is_finished():
    text = "慢下来，才能看清道路；慢下来，才能听见心声；慢下来，才能走远。我们要慢"
    found = extract(prepare(text, "zh"), Argument(), text, embed=None, groups=["lexical"])
    assert found["unpunctuated_sentence_share"] == 1 / 4


@pytest.mark.parametrize(
    ("language", "ending"),
    [
        ("en", "docs.google.com/document/d/1AbC_dEf/edit"),
        ("en", "ftp://example.org/essay"),
        ("en", "so-" * 200 + "good"),
        ("en", "\U000e0068\U000e0069"),
        ("zh", "王小明\n2025年3月4日"),
        ("zh", "——高一（3）班 李华"),
        ("zh", "https://example.org/item/慢生活/12345"),
    ],
    ids=lambda value: ascii(value[:20]),
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_last_line_that_is_no_sentence_counts_for_nothing(language, plain, ending, gap):
    assert scored(plain + gap + ending, language) == scored(plain, language)


def test_a_sentence_goes_on_after_a_link():
    (sentence,) = prepare("我在https://example.org/上读到这件事。", "zh").sentences
    assert sentence.text == "我在上读到这件事。"
