import io
import zipfile

import pytest

from aes import read_essays
from aes.files import listing
from aes.languages.wording import translated


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp850", ["José", "Zoë Müller"]),
        ("cp850", ["Müller"]),
        ("cp850", ["Conceição", "Søren"]),
        ("gbk", ["刘喆", "王玥", "张伟"]),
        ("gbk", ["Ann", "甲"]),
        ("big5", ["陳志明的作文", "林美玲的作文", "黃家豪的作文"]),
        ("utf-8", ["José", "张伟"]),
    ],
)
def test_names_in_a_code_page_that_the_zip_does_not_state(tmp_path, encoding, names):
    stand_ins = {"QXZ"[n] * len(name.encode(encoding)) + ".txt": name for n, name in enumerate(names)}
    data = zipped(dict.fromkeys(stand_ins, "Hi."))
    for stand_in, name in stand_ins.items():
        data = data.replace(stand_in.encode(), f"{name}.txt".encode(encoding))
    (tmp_path / "a.zip").write_bytes(data)
    assert {essay.id for essay in read_essays(tmp_path / "a.zip")} == set(names)


def test_zips_inside_zips_are_read_to_a_limit(tmp_path):
    data = zipped({"4.txt": "Four."})
    for depth in "321":
        data = zipped({f"{depth}.txt": "Hi.", "in.zip": data})
    (tmp_path / "a.zip").write_bytes(data)
    essays = {essay.id: essay.text or essay.problem for essay in read_essays(tmp_path / "a.zip")}
    assert "inside 3 others" in essays.pop("in/in/in")
    assert essays == {"1": "Hi.", "in/2": "Hi.", "in/in/3": "Hi."}


@pytest.mark.parametrize(("limit", "value"), [("LARGEST_ZIP", 50_000), ("MOST_FILES_IN_A_ZIP", 50)])
def test_zips_inside_a_zip_share_its_limit(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(listing, limit, value)
    inner = zipped({f"{n}.txt": "a" * 1000 for n in range(30)})
    (tmp_path / "a.zip").write_bytes(zipped({"1.zip": inner, "2.zip": inner}))
    (tmp_path / "b.zip").write_bytes(inner)
    refused, *others = read_essays(tmp_path)
    assert "unpacks to more than" in refused.problem
    assert [essay.problem for essay in others] == [""] * 30


def test_a_folder_that_is_too_deep_costs_only_itself(tmp_path):
    (deep := tmp_path.joinpath(*"d" * 60)).mkdir(parents=True)
    (deep / "b.txt").write_text("Hi.")
    (tmp_path / "a.txt").write_text("Hi.")
    near, far = read_essays(tmp_path)
    assert near.text == "Hi."
    assert "more than 50 folders deep" in far.problem


@pytest.mark.parametrize(
    "name", ["a.doc", "a.docx", "a.pdf", "a.odt", "a.rtf", "a.zip", "a.txt", "a.html", "a"]
)
def test_a_reason_can_be_said_in_chinese(tmp_path, name):
    (tmp_path / name).write_bytes(bytes(100))
    (essay,) = read_essays(tmp_path)
    assert "请" in translated(essay.problem, "zh")


def test_a_page_that_aes_wrote_is_no_essay(tmp_path):
    (tmp_path / "a.html").write_text("<p>Hi.</p>")
    (tmp_path / "agreement.html").write_text('<meta name="generator" content="aes"><p>QWK</p>')
    assert [essay.id for essay in read_essays(tmp_path)] == ["a"]
