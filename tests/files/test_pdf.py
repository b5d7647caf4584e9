import textwrap
from concurrent.futures import ThreadPoolExecutor

import pypdfium2
import pytest
from fpdf import FPDF
from PIL import Image

from aes import AesError
from aes.files.pdf import pdf_text

PARAGRAPHS = [
    "Our town should keep the library open in the evening. It shuts at five, just when most of us finish "
    "our lessons and look for somewhere quiet to sit.",
    "Many students have no place to study at home. My friend shares a bedroom with two little brothers, "
    "and she often writes her essays on the stairs.",
    "The council should try the idea for a single term and then count the visitors. The figures will "
    "settle the question better than any speech.",
]
ESSAY = "\n\n".join(PARAGRAPHS)
EXTRA = "These words would earn a higher mark."


def page():
    pdf = FPDF(unit="pt")
    pdf.add_page()
    pdf.set_font("Courier", size=10)
    return pdf


def lines(width=70):
    """Each line with its baseline."""
    y = 100
    for paragraph in PARAGRAPHS:
        for line in textwrap.wrap(paragraph, width):
            yield (y := y + 14), line
        y += 10


def written(pdf=None):
    pdf = pdf or page()
    for y, line in lines():
        pdf.text(72, y, line)
    return pdf


def read(pdf):
    content = pdf_text(bytes(pdf.output()))
    return content.text, content.flags


def picture_of(pdf):
    with pypdfium2.PdfDocument(bytes(pdf.output())) as document:
        return document[0].render().to_pil().copy()


@pytest.mark.parametrize(
    "style",
    [
        {"text_color": 255},
        {"text_color": 245},
        {"text_mode": "INVISIBLE"},
        {"font_size_pt": 1},
        {"fill_opacity": 0},
    ],
)
def test_text_that_cannot_be_seen_is_left_out_and_flagged(style):
    pdf = written()
    with pdf.local_context(**style):
        pdf.text(72, 400, EXTRA)
    assert read(pdf) == (ESSAY, ("hidden_text",))


@pytest.mark.parametrize("how", ["covered", "clipped", "off the page", "under a blank picture"])
def test_text_that_leaves_no_ink_is_hidden_too(how):
    pdf = written()
    with pdf.rect_clip(0, 0, 1 if how == "clipped" else 600, 900):
        pdf.text(-500 if how == "off the page" else 72, 400, EXTRA)
    if how == "covered":
        pdf.set_fill_color(255)
        pdf.rect(0, 380, 600, 40, "F")
    elif how == "under a blank picture":
        pdf.image(Image.new("RGB", (9, 9), "white"), 0, 380, 595, 450)
    assert read(pdf) == (ESSAY, ("hidden_text",))


def test_white_text_shows_on_a_dark_ground():
    pdf = page()
    pdf.set_fill_color(10, 20, 60)
    pdf.rect(0, 0, 600, 400, "F")
    pdf.set_text_color(255)
    assert read(written(pdf)) == (ESSAY, ())


@pytest.mark.parametrize("is_under", [False, True])
def test_the_ocr_layer_of_a_scan_is_read_without_a_flag(is_under):
    pdf, scan = page(), picture_of(written())
    if is_under:
        written(pdf)
    pdf.image(scan, 0, 0, pdf.w, pdf.h)
    if not is_under:
        with pdf.local_context(text_mode="INVISIBLE"):
            written(pdf)
    assert read(pdf) == (ESSAY, ())


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_page(angle):
    pdf = page()
    with pdf.rotation(angle, 297, 297):
        written(pdf)
    assert read(pdf) == (ESSAY, ())


@pytest.mark.parametrize("angle", [0, 45])
def test_a_watermark_is_neither_text_nor_cheating(angle):
    pdf = page()
    with pdf.rotation(angle, 200, 300), pdf.local_context(text_color=235, font_size_pt=60):
        pdf.text(100, 200, "DRAFT COPY")
    assert read(written(pdf)) == (ESSAY, ())


@pytest.mark.parametrize("step", [1, 2])
def test_line_numbers_are_left_out(step):
    pdf = written()
    for number, (y, _) in enumerate(lines(), 1):
        if number % step == 0:
            pdf.text(40, y, str(number))
    assert read(pdf) == (ESSAY, ())


def test_footnotes_and_their_marks_are_left_out():
    pdf = page()
    for n, (y, line) in enumerate(lines()):
        pdf.text(72, y, line)
        if n == 1:
            end = 72 + pdf.get_string_width(line)
            with pdf.local_context(font_size_pt=6):
                pdf.text(end, y - 4, "1")
    with pdf.local_context(font_size_pt=8):
        pdf.text(72, 740, "1 The council's report, page 4.")
    assert read(pdf) == (ESSAY, ())


@pytest.mark.parametrize("row_by_row", [False, True])
def test_columns(row_by_row):
    placed = []
    for paragraph in PARAGRAPHS:
        for line in textwrap.wrap(paragraph, 24, initial_indent="  "):
            column, row = divmod(len(placed), 8)
            placed.append((100 + 14 * row, 40 + 170 * column + 12 * line.startswith(" "), line.strip()))
    pdf = page()
    for y, x, line in sorted(placed) if row_by_row else placed:
        pdf.text(x, y, line)
    assert read(pdf) == (ESSAY, ())


def test_a_drop_cap_starts_its_word():
    pdf = page()
    for n, (y, line) in enumerate(lines()):
        pdf.text(90 if n < 2 else 72, y, line[n == 0 :])
    with pdf.local_context(font_size_pt=28):
        pdf.text(72, 128, "O")
    assert read(pdf) == (ESSAY, ())


def test_an_answer_typed_onto_the_page_is_not_passed_over():
    pdf = written()
    pdf.free_text_annotation(PARAGRAPHS[0] * 2, 72, 400, 400, 100)
    with pytest.raises(AesError, match="form fields"):
        read(pdf)


def test_a_broken_text_layer_is_refused():
    pdf = page()
    pdf.text(72, 100, "We \x01nd the \x01rst \x01gures \x01ne.")
    with pytest.raises(AesError, match="Letters are missing"):
        read(pdf)


def test_threads_may_read_at_once():
    data = bytes(written().output())
    with ThreadPoolExecutor(8) as pool:
        assert {content.text for content in pool.map(pdf_text, [data] * 16)} == {ESSAY}
