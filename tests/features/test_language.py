import shutil
from dataclasses import replace

import pytest

import aes
from aes.features.language import LEVELS, features, find_slips
from aes.languages.lexicon import tables_of
from aes.languages.passage import Passage
from aes.languages.preparation import prepare
from aes.languages.proofreader import FILE, Weights

CLEAN = {
    "en": "Schools should start later in the morning. Many students are tired because they have to get "
    "up before six. A tired student does not remember what the teacher has explained.\n\nWhen our school "
    "moved the first lesson to nine, the results improved. I believe that other schools would see the same "
    "benefits, and their teachers would be happier too.",
    "zh": "坚持是成功的基础。遇到困难的时候，我们不应该轻易放弃，而要认真分析原因，寻找解决问题的方法。\n\n"
    "爱迪生经历了无数次失败，却始终没有灰心，终于发明了电灯。他的故事告诉我们，只有付出艰苦的努力，才能实现自己的理想。",
}
ERRORS = {
    "en": {"are tired": "is tired", "to get": "to getting", "remember": "remeber", "would see": "would sees"},
    "zh": {"基础": "基楚", "放弃": "放气", "分析": "分折", "艰苦": "坚苦"},
}
each_language = pytest.mark.parametrize("language", CLEAN)


def features_of(text, language="en", tables=None):
    return features(Passage(prepare(text, language, tables)))


def slips_in(text, language="en"):
    return [(text[slip.start : slip.end], slip.kind) for slip in find_slips(prepare(text, language), text)]


def with_errors(language):
    text = CLEAN[language]
    for right, wrong in ERRORS[language].items():
        text = text.replace(right, wrong)
    return text


@each_language
def test_errors_lower_the_levels_and_raise_the_doubts(language):
    clean, faulty = features_of(CLEAN[language], language), features_of(with_errors(language), language)
    assert faulty["doubtful_words"] > clean["doubtful_words"] + 2
    assert faulty["grammar_level"] < clean["grammar_level"] - 0.1
    assert faulty["conventions_level"] < clean["conventions_level"] - 0.1


@each_language
def test_neither_paragraph_breaks_nor_length_count(language):
    text = CLEAN[language]
    found = features_of(text, language)
    assert features_of(text.replace("\n\n", " "), language) == found
    longer = features_of(f"{text}\n\n{text}", language)
    for level in LEVELS:
        assert longer[level] == pytest.approx(found[level], abs=0.1)


@each_language
def test_correct_writing_has_no_slips(language):
    assert slips_in(CLEAN[language], language) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We all know that it is an importent question.", [("importent", "spelling")]),
        ("Becuase of this we waited untill noon.", [("Becuase", "spelling"), ("untill", "spelling")]),
        ("They keep seperate rooms.", [("seperate", "spelling")]),
        ("WE SHOULD START SCHOOOL LATER.", [("SCHOOOL", "spelling")]),
        ("The cofounder spoke of microplastics, neuroplasticity and doomscrolling.", []),
        ("Jayden and Kaylee agree. Thunberg does not.", []),
        ("It helps alot of people.", [("alot", "spelling")]),
        ("Some people dont agree with this.", [("dont", "punctuation")]),
        ("That is why i think that it is wrong.", [("i", "capital")]),
        ("It was late. they went home.", [("they", "capital")]),
        ("Students need to learning how to work.", [("learning", "grammar")]),
        ("My neighbour's favourite colour is grey, and she organises the theatre programme.", []),
        ("We met Siobhan and Oluwaseun in Tbilisi.", []),
        ("Dear @CAPS1, my friend @PERSON2 has lived in Generic_City for @NUM1 years.", []),
        ('The sign said "no parkin anywere" in red.', []),
    ],
)
def test_english_slips(text, expected):
    assert slips_in(text) == expected


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("我们要学会明辩是非，不能人云亦云。", "辩"),
        ("很多时侯，我们需要耐心等待。", "侯"),
        ("很多時侯，我們需要耐心等待。", "侯"),
    ],
)
def test_chinese_slips(text, wrong):
    assert slips_in(text, "zh") == [(wrong, "spelling")]


def test_slips_lie_at_offsets_of_the_text_as_it_was_typed():
    text = "My Essay\r\n\r\nThe  ﬁrst   reason\u200b is that it’s importent.\r\n\r\nIt helps  alot of us."
    assert slips_in(text) == [("importent", "spelling"), ("alot", "spelling")]


def test_a_masked_name_is_no_error():
    named = features_of("My friend Anna lives in Boston. She walks to school with Peter every day.")
    masked = features_of("My friend @PERSON1 lives in @LOCATION1. She walks to school with @CAPS2 every day.")
    assert masked["doubtful_words"] < named["doubtful_words"] + 1


def test_a_saved_models_own_proofreader_is_used(tmp_path):
    shutil.copytree(tables_of("en"), tmp_path, dirs_exist_ok=True)
    weights = Weights.load(tmp_path)
    (tmp_path / FILE).unlink()
    raised = {name: {**level, "intercept": level["intercept"] + 1} for name, level in weights.levels.items()}
    replace(weights, levels=raised).save(tmp_path)
    shipped, own = features_of(CLEAN["en"]), features_of(CLEAN["en"], tables=tmp_path)
    assert own["grammar_level"] == pytest.approx(shipped["grammar_level"] + 1)


@pytest.mark.parametrize(("groups", "expected"), [(["language"], ["remeber"]), (["length"], [])])
def test_an_analysis_has_slips_when_the_group_is_computed(groups, expected):
    essay = aes.Essay("1", CLEAN["en"].replace("remember", "remeber"), "en", argument=aes.Argument())
    [(_, analysis)] = aes.analyse([essay], groups=groups)
    assert [essay.text[slip.start : slip.end] for slip in analysis.slips] == expected
