import pytest

import aes
from aes.grading.rubric import Criterion, Rubric
from aes.grading.scale import Scale
from aes.languages.wording import translated

WRITTEN = """name = "标准"
[[criteria]]
name = "论据"
wording = "每个分论点都有贴切的事例支撑。"
more = ["premises"]
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_rubric_opens_however_it_was_saved(encoding, tmp_path):
    (tmp_path / "r.toml").write_text(WRITTEN, encoding=encoding, newline="\r\n")
    expected = Criterion("论据", {"premises": 1}, "每个分论点都有贴切的事例支撑。")
    assert Rubric.load(tmp_path / "r.toml") == Rubric("标准", (expected,))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WRITTEN.replace("premises", "premisses"), "no feature 'premisses'. The nearest are premises"),
        (WRITTEN.replace("more", "mroe"), "no key 'mroe'"),
        (WRITTEN.replace('["premises"]', '"premises"'), "must be a list"),
        (WRITTEN + 'less = ["premises"]', "both more and less"),
        (WRITTEN + '[[criteria]]\nname = "论据"', "same name"),
        (WRITTEN + '[[criteria]]\nmore = ["claims"]', "needs the line"),
        (WRITTEN.replace('"论据"', "“论据”"), "line 3.*straight quotes"),
        ("", "no criteria"),
        (WRITTEN + 'builtin = "evidense"', "no built-in criterion 'evidense'. Choose from: position"),
        (WRITTEN + "weight = 0", "above 0"),
        (WRITTEN + "weight = true", "above 0"),
        (WRITTEN + 'weight = 2\n[[criteria]]\nname = "b"', "'b' has no weight"),
        (WRITTEN + '[levels]\n2.5 = "Fair."', "goes in quotes"),
    ],
)
def test_a_faulty_rubric_names_its_fault(text, message, tmp_path):
    (tmp_path / "r.toml").write_text(text, encoding="utf-8")
    with pytest.raises(aes.AesError, match=message) as raised:
        Rubric.load(tmp_path / "r.toml")
    assert translated(raised.value, "zh").startswith("评分标准")


def test_a_teacher_needs_no_feature_names(tmp_path):
    criteria = [
        'name = "Organization"\nweight = "50%"',
        'name = "Accuracy"\nbuiltin = ["Grammar", "拼写与标点"]\nweight = 30',
        'name = "Handwriting"\nweight = 20',
    ]
    (tmp_path / "r.toml").write_text("".join(f"[[criteria]]\n{each}\n" for each in criteria), "utf-8")
    rubric = Rubric.load(tmp_path / "r.toml")
    assert [list(criterion.features) for criterion in rubric.criteria] == [
        ["criterion_organisation"],
        ["criterion_grammar", "criterion_conventions"],
        [],
    ]
    assert rubric.weights.tolist() == [0.5, 0.3, 0.2]
    chinese = rubric.for_criteria(["organisation", "language"])
    assert chinese.columns == ["criterion_organisation", "criterion_language"]


@pytest.mark.parametrize(
    ("marks", "scale", "expected"),
    [
        ("4", Scale(1, 6), [4]),
        ("17–20", Scale(5, 18, top_is_known=False), [17, 18]),
        ("b-a", Scale.of_grades(["C", "B", "A"]), [2, 3]),
        ("A-", Scale.of_grades(["B", "A-", "A"]), [2]),
        ("17-20", Scale(1, 6), None),
        ("Merit", Scale(1, 6), None),
    ],
)
def test_levels_are_read_on_the_graders_scale(marks, scale, expected):
    assert Rubric("", (), {marks: "text"}).levels_on(scale) == (expected and dict.fromkeys(expected, "text"))
