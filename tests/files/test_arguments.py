import json

import pytest

from aes import Argument, Essay, read_essays, write_brat, write_table
from aes.core.argument import Component, Relation
from aes.files.arguments import argument_record

TEXT = "Ban 🚗 cars.\r\n\r\nMy street is\r\nloud. 很吵。"
ARGUMENT = Argument(
    (),
    (Component(0, 11, "major_claim"), Component(15, 34, "anecdote"), Component(35, 38, "fact")),
    (Relation(1, 0, ("positive", "example")), Relation(1, 2, ("coherence",))),
)


@pytest.fixture
def brat(tmp_path):
    def brat(text, annotations):
        (tmp_path / "a.txt").write_bytes(text.encode())
        (tmp_path / "a.ann").write_bytes(annotations.encode())
        (essay,) = read_essays(tmp_path)
        return essay

    return brat


def spans(essay):
    return [(c.type, essay.text[c.start : c.end]) for c in essay.argument.components]


def test_the_example_brat_folder(examples):
    essays = list(read_essays(examples / "brat"))
    assert [essay.id for essay in essays] == ["cycling", "languages", "libraries", "part-time-jobs"]
    assert spans(essays[0])[1] == ("Claim", "cycle lanes make streets safer")
    assert essays[0].argument.relations[0] == Relation(2, 1, ("supports",))


@pytest.mark.parametrize("saved_with", ["\n", "\r\n"])
@pytest.mark.parametrize("second_span", ["11 24", "13 26"])
def test_brat_offsets_survive_a_change_of_line_ends(brat, saved_with, second_span):
    annotations = (
        f"T2\tPremise {second_span}\tThey are loud\nT1\tClaim 0 8\tBan cars\nA1\tStance T1 For\n"
        "#1\tAnnotatorNotes T1\tweak\nR1\tsupports Arg1:T2 Arg2:T1\t\n"
    )
    essay = brat(
        "Ban cars.\n\nThey are loud.".replace("\n", saved_with), annotations.replace("\n", saved_with)
    )
    assert spans(essay) == [("Claim", "Ban cars"), ("Premise", "They are loud")]
    assert essay.argument.relations == (Relation(1, 0, ("supports",)),)


@pytest.mark.parametrize(
    ("annotations", "cause"),
    [
        (
            "T1\tClaim 2 9\tBan cars",
            "T1 of its .ann file quotes 'Ban cars', but the text there is 'n cars.'",
        ),
        ("T1\tClaim 0 8\tBan cars\nT2\tPremise 4 8\tcars", "overlap"),
        ("T1\tClaim 0 3\tBan\nT1\tPremise 4 8\tcars", "Line 2"),
        ("T1\tClaim 0 8\tBan cars\nR1\tsupports Arg1:T9 Arg2:T1", "T9, which is no span"),
        ("T1\tClaim 0 8\tBan cars\nA1\tQuality T9 adequate", "T9, which is no span"),
        ("T1\tClaim 0 8\tBan cars\nA1\tQuality T1 efective", "quality is 'efective'"),
    ],
)
def test_wrong_annotations_are_refused(brat, annotations, cause):
    assert cause in brat("Ban cars.", annotations).problem


def test_a_text_that_nobody_has_annotated_has_no_argument(brat):
    essay = brat("Ban cars.", "")
    assert (essay.argument, essay.problem) == (None, "")


def test_brat_round_trip(tmp_path):
    write_brat(
        [(Essay(name, TEXT), ARGUMENT) for name in ("007", "b/v1.2", "../out", "A", "a")], tmp_path / "brat"
    )
    essays = list(read_essays(tmp_path / "brat"))
    assert {essay.id for essay in essays} == {"007", "b/v1.2", "__/out", "A", "a_"}
    assert {(essay.text, essay.argument) for essay in essays} == {(TEXT, ARGUMENT)}
    assert "T2\tanecdote 15 27;29 34\tMy street is loud.\n" in (tmp_path / "brat/007.ann").read_text("utf-8")
    assert "proverb" in (tmp_path / "brat/annotation.conf").read_text().split()


def test_quality_goes_to_brat_as_the_nearest_rating(tmp_path):
    components = [
        {"start": 0, "end": 3, "type": "claim", "quality": 0.9},
        {"start": 4, "end": 11, "type": "claim", "effectiveness": "Ineffective"},
        {"start": 15, "end": 34, "type": "fact"},
    ]
    write_table([{"id": "a", "text": TEXT, "components": components}], tmp_path / "a.jsonl")
    (given,) = read_essays(tmp_path / "a.jsonl")
    write_brat([(given, given.argument)], tmp_path / "brat")
    (read,) = read_essays(tmp_path / "brat")
    assert [component.quality for component in given.argument.components] == [0.9, 0, None]
    assert [component.quality for component in read.argument.components] == [1, 0, None]
    assert "Value:ineffective|adequate|effective" in (tmp_path / "brat/annotation.conf").read_text()


def test_offsets_may_be_written_as_other_programs_write_whole_numbers(tmp_path):
    components = [{"start": 0.0, "end": "3", "type": "claim"}, {"start": 4, "end": 11.0, "type": "fact"}]
    relations = [{"source": 1.0, "target": "0", "types": ["positive"]}]
    line = {"text": TEXT, "sentences": [[0.0, 11.0]], "components": components, "relations": relations}
    write_table([line], tmp_path / "a.jsonl")
    (essay,) = read_essays(tmp_path / "a.jsonl")
    assert essay.argument == Argument(
        ((0, 11),), (Component(0, 3, "claim"), Component(4, 11, "fact")), (Relation(1, 0, ("positive",)),)
    )


def test_brat_names_are_valid_and_distinct_on_every_system(tmp_path):
    names = {
        "a": "a",
        "a.txt/b": "a.txt_/b",
        "c.ANN/b": "c.ANN_/b",
        "annotation.conf/b": "annotation.conf_/b",
        "Zo\u00eb": "Zo\u00eb",
        "Zoe\u0308": "Zo\u00eb_",
        "ZO\u00cb": "ZO\u00cb_2",
        "CON": "CON_",
        "aux/nul.x": "aux_/nul_.x",
        "com1": "com1_",
        "connie": "connie",
        "\x1b[2J": "_[2J",
    } | {f"{'😀' * 60}{n}": "😀" * 60 + ending for n, ending in enumerate(["", "_", "_2"])}
    write_brat([(Essay(name, f"{name}."), Argument()) for name in names], folder := tmp_path / "brat")
    for name, stem in names.items():
        assert (folder / f"{stem}.txt").read_text("utf-8") == f"{name}."


def test_argument_file_round_trip(tmp_path):
    essay = Essay(
        "007", TEXT + "\u2028", title="Cars", prompt="Ban cars?", columns={"score": "4", "split": "dev"}
    )
    write_table([argument_record(essay, ARGUMENT, "en")], tmp_path / "a.jsonl")
    (read,) = read_essays(tmp_path / "a.jsonl", where="split=dev")
    assert (read.id, read.text, read.title, read.prompt) == (essay.id, essay.text, essay.title, essay.prompt)
    assert (read.language, read.columns["score"], read.argument) == ("en", "4", ARGUMENT)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "Upgrade aes"),
        ({"problem": "It is a scan."}, "It is a scan."),
        ({"text": "Short."}, "runs past"),
        ({"sentences": [[0, 11], [5, 20]]}, "overlap"),
        ({"components": [{"start": 0, "type": "claim"}]}, "malformed"),
        ({"components": [{"start": 0.5, "end": 3, "type": "claim"}]}, "Offsets count characters"),
        *(
            ({"components": [{"start": 0, "end": 3, "type": "claim", "quality": quality}]}, "quality is")
            for quality in (4, -0.1, "good", "nan", True, [1])
        ),
        ({"relations": [{"source": -1, "target": 0, "types": ["positive"]}]}, "components 0 to 2"),
        ({"relations": [{"source": 1, "target": 0, "types": "positive"}]}, "list of types"),
        ({"relations": [{"source": 1, "target": 0, "types": []}]}, "no type"),
    ],
)
def test_a_wrong_line_of_an_argument_file_costs_only_itself(tmp_path, change, cause):
    record = argument_record(Essay("1", TEXT), ARGUMENT, "en")
    write_table([record | change, record | {"id": "2"}], tmp_path / "a.jsonl")
    wrong, right = read_essays(tmp_path / "a.jsonl")
    assert cause in wrong.problem
    assert (wrong.argument, right.argument) == (None, ARGUMENT)


def test_ceamc_sentences_of_one_type_join_into_a_component(tmp_path):
    sentences = [("贵在坚持。", "中心论点"), ("愚公移山。", "事例史实"), ("山终于移走了。", "事例史实")]
    record = {
        "essay_ID": 3,
        "title": "坚持",
        "sents": [{"sentText": s, "fine_sent_type": t} for s, t in sentences],
    }
    (tmp_path / "a.json").write_text(json.dumps([record, {"essay_ID": 4, "sents": [{}]}], indent=2))
    essay, wrong = read_essays(tmp_path / "a.json")
    assert (essay.id, essay.title, essay.argument.sentences) == ("3", "坚持", ((0, 5), (5, 10), (10, 17)))
    assert spans(essay) == [("major_claim", "贵在坚持。"), ("fact", "愚公移山。山终于移走了。")]
    assert (wrong.id, "sentText" in wrong.problem) == ("4", True)
