import numpy as np
import pandas as pd
import pytest

from aes import AesError
from aes.pages import Page, Section, Table, drawing, markdown

FRAME = pd.DataFrame({"id": ["=1+1", "a|b"], "qwk": [0.5, np.nan], "qwk_low": 0.25, "qwk_high": 0.75})


def test_users_text_stays_text_in_every_kind_of_block():
    text = "<script>$1 & $2 中文</script>"
    with drawing(text) as (figure, canvas):
        canvas.subplots().set_title(text)
    table = Table("table", pd.DataFrame({text: [text]}), text)
    html = Page(text, [Section(text, [text, table, figure])], text).html()
    assert "<script" not in html
    assert "&lt;script&gt;$1 &amp; $2 中文&lt;/script&gt;</text>" in html


def test_a_page_shows_some_rows_and_its_csv_has_them_all(tmp_path):
    html = Page("T", [Section("S", [Table("marks", FRAME, most_rows=1)])]).write(tmp_path).read_text("utf-8")
    assert "0.500 <small>[0.250, 0.750]</small>" in html
    assert "a|b" not in html
    assert (tmp_path / "marks.csv").read_text("utf-8-sig").splitlines() == [
        "id,qwk,qwk_low,qwk_high",
        "'=1+1,0.5,0.25,0.75",
        "a|b,undefined,0.25,0.75",
    ]


def test_a_page_is_written_whole_or_not_at_all_and_over_its_own_kind_only(tmp_path):
    folder = str(tmp_path / "out")
    index = Page("First", [], kind="rules", attachments={"tree.svg": "<svg/>"}).write(folder)
    with pytest.raises(AesError, match="holds a page of rules"):
        Page("Second", [], kind="comparison").write(folder)
    with pytest.raises(AesError):
        Page("Third", [], kind="rules", attachments={"a.svg": "", "b.unknown": FRAME}).write(folder)
    assert "First" in index.read_text("utf-8")
    assert sorted(path.name for path in index.parent.glob("[!.]*")) == ["index.html", "tree.svg"]


def test_a_chinese_page_has_no_english_words_of_its_own():
    table = Table("t", FRAME.assign(met=[True, False], qwk_low=np.nan))
    body = Page("题", [Section("节", [table])], language="zh").html().partition("<body>")[2]
    assert all(word in body for word in (">无法计算<", ">是<", ">否<", "生成"))
    assert not any(word in body for word in ("undefined", ">yes<", ">no<", "Made by", "<small>"))


def test_a_small_p_is_never_zero(tmp_path):
    table = Table("test", pd.DataFrame({"p": [3e-9, 0.25]}))
    html = Page("T", [Section("S", [table])]).write(tmp_path).read_text("utf-8")
    assert ">&lt; 0.001<" in html
    assert list(pd.read_csv(tmp_path / "test.csv")["p"]) == [3e-9, 0.25]


def test_markdown_keeps_a_cell_in_its_column():
    assert markdown(FRAME[["id", "qwk"]]).splitlines()[2:] == ["| =1+1 | 0.500 |", r"| a\|b | undefined |"]
