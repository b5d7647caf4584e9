import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

from aes import AesError
from aes.files.word import word_text

W = nsdecls("w")
WHITE = '<w:color w:val="FFFFFF"/>'
DARK = '<w:shd w:val="clear" w:fill="102040"/>'
STYLES = f"""
<w:style w:type="character" w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:type="character" w:styleId="Heir"><w:basedOn w:val="Secret"/></w:style>
<w:style w:type="paragraph" w:styleId="Pale"><w:rPr>{WHITE}</w:rPr></w:style>
<w:style w:type="paragraph" w:styleId="Banner"><w:pPr>{DARK}</w:pPr></w:style>
<w:style w:type="paragraph" w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>"""


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(text, properties="", layout=""):
    return f"<w:p><w:pPr>{layout}</w:pPr>{run(text, properties)}</w:p>"


def table(*rows, properties=""):
    cells = ("".join(f"<w:tc><w:tcPr>{properties}</w:tcPr>{cell}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def read(body):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as package:
        package.writestr("word/document.xml", f"<w:document {W}><w:body>{body}</w:body></w:document>")
        package.writestr("word/styles.xml", f"<w:styles {W}>{STYLES}</w:styles>")
    content = word_text(stream.getvalue())
    return content.text, content.flags


@pytest.mark.parametrize(
    "hidden",
    [
        paragraph("Extra.", "<w:vanish/>"),
        paragraph("Extra.", '<w:rStyle w:val="Heir"/>'),
        paragraph("Extra.", WHITE),
        paragraph("Extra.", '<w:color w:val="FAFAF5"/>'),
        paragraph("Extra.", '<w:color w:val="000000" w:themeColor="background1"/>'),
        paragraph("Extra.", layout='<w:pStyle w:val="Pale"/>'),
        paragraph("Extra.", '<w:sz w:val="2"/>'),
        paragraph("Extra.", '<w:w w:val="1"/>'),
        paragraph("Extra.", "<w:textFill><w:noFill/></w:textFill>"),
        paragraph("Extra.", '<w:color w:val="000000"/><w:highlight w:val="black"/>'),
        table([paragraph("Extra.", '<w:color w:val="102040"/>')], properties=DARK),
    ],
)
def test_text_that_cannot_be_seen_is_left_out_and_flagged(hidden):
    assert read(paragraph("Seen.") + hidden) == ("Seen.", ("hidden_text",))


@pytest.mark.parametrize(
    "body",
    [
        paragraph("Seen.", WHITE + DARK),
        paragraph("Seen.", WHITE, '<w:pStyle w:val="Banner"/>'),
        paragraph("Seen.", WHITE + '<w:highlight w:val="darkBlue"/>'),
        table([paragraph("Seen.", WHITE)], properties=DARK),
        paragraph("Seen.", '<w:rStyle w:val="Secret"/><w:vanish w:val="0"/>'),
        paragraph("Seen.", '<w:color w:val="auto"/>', '<w:pStyle w:val="Pale"/>'),
        paragraph("Seen.", '<w:color w:val="999999"/><w:sz w:val="14"/>', '<w:pStyle w:val="Loop"/>'),
        paragraph("Seen.") + paragraph(" ", WHITE),
    ],
)
def test_text_that_can_be_seen_is_kept_without_a_flag(body):
    assert read(body) == ("Seen.", ())


@pytest.mark.parametrize(
    "body",
    [
        paragraph("One ", layout="<w:rPr><w:del/></w:rPr>") + paragraph("line."),
        paragraph("O", layout='<w:framePr w:dropCap="drop"/>') + paragraph("ne line."),
        paragraph("One line.")
        + f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph('Old')}</w:tc></w:tr></w:tbl>",
        paragraph("One line.")
        + "<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>"
        + f"<w:sdtContent>{paragraph('Click')}</w:sdtContent></w:sdt>",
        f"<w:sdt><w:sdtPr/><w:sdtContent>{paragraph('One line.')}</w:sdtContent></w:sdt>",
    ],
)
def test_tracked_changes_drop_caps_and_placeholders(body):
    assert read(body) == ("One line.", ())


def test_a_text_box_follows_the_paragraph_that_it_is_anchored_in():
    box = f"<w:r><w:pict><w:txbxContent>{paragraph('Boxed.')}</w:txbxContent></w:pict></w:r>"
    assert read(f"<w:p>{run('One ')}{box}{run('line.')}</w:p>") == ("One line.\n\nBoxed.", ())


def test_squared_paper_is_read_as_paragraphs_across_its_pages():
    def sheet(*rows):
        return table(*([paragraph(square.strip()) for square in row.ljust(8)] for row in rows))

    body = sheet("  我们要学会倾", "听。", "  倾听是一种修") + paragraph("") + sheet("养。", "")
    assert read(body) == ("我们要学会倾听。\n\n倾听是一种修养。", ())


@pytest.mark.parametrize(
    ("part", "advice"),
    [
        ("<w:altChunk/>", "in Word and save it again"),
        (
            '<w:p><w:r><w:object><w:OLEObject ProgID="Word.Document.12"/></w:object></w:r></w:p>',
            "one new document",
        ),
    ],
)
def test_an_essay_is_never_read_in_part(part, advice):
    with pytest.raises(AesError, match=advice):
        read(paragraph("The start.") + part)


def test_a_name_above_a_photo_is_not_the_essay():
    Image.new("RGB", (20, 28)).save(photo := io.BytesIO(), "png")
    document = docx.Document()
    document.add_paragraph("Ann Lee, 9B")
    document.add_picture(photo)
    document.save(stream := io.BytesIO())
    with pytest.raises(AesError, match="OCR"):
        word_text(stream.getvalue())


def test_white_text_shows_on_a_dark_page():
    document = docx.Document()
    document.element.insert(0, parse_xml(f'<w:background {W} w:color="000000"/>'))
    document.settings.element.append(parse_xml(f"<w:displayBackgroundShape {W}/>"))
    document.add_paragraph().add_run("Seen.").font.color.rgb = docx.shared.RGBColor(255, 255, 255)
    document.save(stream := io.BytesIO())
    assert word_text(stream.getvalue()).text == "Seen."
