import pytest

from aes import AesError, Scale


@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        ("1 2 6", Scale(1, 6)),
        ("0 3 4.5", Scale(0, 4.5, 0.5)),
        ("4,5 3,0 ２", Scale(2, 4.5, 0.5)),
        ("2 4 6", Scale(2, 6)),
        ("2/6 4/6 3", Scale(2, 6)),
        ("Level2 band5 3", Scale(2, 5)),
        ("45分 50分 38分", Scale(38, 50)),
        ("60 65 70 80 95 0", Scale(0, 95, 5)),
        ("1 4 5 5 6 6", Scale(1, 6)),
        ("25 42 44 45 48 58", Scale(25, 58)),
        ("-2 -1 0 1 2", Scale(-2, 2)),
        ("3.333333 3.666667 4", Scale(3.33, 4, 0.01)),
        ("3 absent 5 N/A - 缺考", Scale(3, 5)),
        ("A c", Scale.of_grades("CBA")),
        ("A F", Scale.of_grades("FDCBA")),
        ("B+ A− B", Scale.of_grades(["B", "B+", "A-"])),
        ("一类 四类", Scale.of_grades(["四类", "三类", "二类", "一类"])),
        ("二类上 一类中", Scale.of_grades(["二类上", "一类下", "一类中"])),
        ("优 中", Scale.of_grades("中良优")),
        ("Pass fail", Scale.of_grades(["fail", "pass"])),
    ],
)
def test_the_plainest_scale_is_inferred_and_holds_every_mark(marks, expected):
    scale = Scale.infer(marks.split())
    assert scale == expected
    assert {scale.parse(mark) for mark in marks.split()} <= {None, *scale.levels}


@pytest.mark.parametrize(
    ("marks", "cause"),
    [
        ("3 4 2 5 3 55", "'55' lie far outside"),
        ("3 4 2 5 3 -1", "'-1' lie far outside"),
        ("1 2 3 4 5 9", "'9' lie far outside"),
        ("1 2 3 4 5 6 " * 5 + "9 44", "'9', '44' lie far outside"),
        ("0 7 40 55 70 95", "'7' lie far outside"),
        ("55 62 70 78 85 17", "'17' lie far outside"),
        ("38 42 45 47 51 450", "'450' lie far outside"),
        ("2 3 4 4.5 " * 5 + "3.4", "'3.4' lie far outside the others or off their steps"),
        ("3/6 7/6", "'7' lie far outside"),
        ("3/6 7/10", "different totals"),
        ("3 4 4+", "'4\\+' are not numbers"),
        ("3 4 B", "'B' are not numbers"),
        ("3 04-Jun", "are dates"),
        ("gold silver", "order that we know"),
        ("absent", "no marks"),
    ],
)
def test_doubtful_marks_are_refused_by_name(marks, cause):
    with pytest.raises(AesError, match=cause):
        Scale.infer(marks.split())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1-6", Scale(1, 6)),
        ("0 – 10:0.5", Scale(0, 10, 0.5)),
        ("-3..3", Scale(-3, 3)),
        ("silver < gold", Scale.of_grades(["silver", "gold"])),
    ],
)
def test_a_scale_can_be_stated(text, expected):
    assert Scale.from_text(text) == expected


def test_a_stated_range_takes_its_step_from_the_marks():
    assert Scale.from_text("1-6", ["2", "3.5", "absent"]) == Scale(1, 6, 0.5)


@pytest.mark.parametrize("text", ["6-1", "1-6:2", "1-6:0", "six", "A<A", "A<", "1.2.3-4"])
def test_an_impossible_scale_is_refused(text):
    with pytest.raises(AesError, match="scale"):
        Scale.from_text(text)


def test_marks_become_numbers_and_back():
    halves, letters = Scale(0, 6, 0.5), Scale.of_grades("CBA")
    assert [halves.parse(mark) for mark in ("0", "4,5", "4.5/6", "", "absent")] == [0, 4.5, 4.5, None, None]
    assert [halves.format(level) for level in halves.levels[:3]] == ["0", "0.5", "1"]
    assert letters.format(letters.parse(" b ")) == "B"


@pytest.mark.parametrize("mark", ["7", "-1", "4.25", "4/10", "B"])
def test_a_mark_off_the_scale_is_never_rounded_onto_it(mark):
    with pytest.raises(AesError, match=r"not on the scale 0 to 6 in steps of 0\.5"):
        Scale(0, 6, 0.5).parse(mark)
