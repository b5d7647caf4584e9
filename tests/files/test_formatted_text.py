"""HTML, OpenDocument and RTF."""

import io
import zipfile

import pytest

from aes import AesError
from aes.files.html import html_text
from aes.files.opendocument import opendocument_text
from aes.files.rich_text import rich_text

HIDDEN = ("hidden_text",)
SQUARES = ["  我们要学会倾", "听。      "]


def seen(content):
    return content.text, content.flags


def odt(body, text_style="", paragraph_style=""):
    style = f"<text-properties {text_style}/><paragraph-properties {paragraph_style}/>"
    styles = f'<style name="A" family="paragraph">{style}</style>'
    heir = '<style name="B" family="paragraph" parent-style-name="A"/>'
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as package:
        package.writestr("styles.xml", f"<styles>{styles}</styles>")
        package.writestr("content.xml", f'<c xmlns="urn:odf">{heir}<body><text>{body}</text></body></c>')
    return seen(opendocument_text(stream.getvalue()))


def rtf(body):
    colours = r"{\colortbl;\red255\green255\blue255;\red0\green0\blue80;}"
    fonts = r"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset134 SimSun;}}"
    return seen(rich_text((r"{\rtf1\ansi\ansicpg1252" + fonts + colours + body + "}").encode("cp1252")))


@pytest.mark.parametrize(
    "hidden",
    [
        "<p hidden>Extra.</p>",
        '<p style="color: #fff">Extra.</p>',
        '<p style="font-size: 1px">Extra.</p>',
        '<p style="opacity: 0">Extra.</p>',
        '<p style="position: absolute; left: -9999px">Extra.</p>',
        '<p style="mso-hide: all">Extra.</p>',
        '<p style="transform: scale(0)">Extra.</p>',
        '<p style="clip-path: inset(50%)">Extra.</p>',
        '<p style="position: absolute; clip: rect(0, 0, 0, 0)">Extra.</p>',
        '<font color="white">Extra.</font>',
        '<style>div .note {display: none}</style><div><p class="note">Extra.</p></div>',
    ],
)
def test_hidden_html(hidden):
    assert seen(html_text("<p>Seen.</p>" + hidden)) == ("Seen.", HIDDEN)


def test_html_is_read_as_a_browser_shows_it():
    page = (
        "<title>Tab</title><script>x</script><div style='background: navy; color: white'>Tom &amp;\n Jo"
        "<del> and Al</del>.</div><table><tr><td>One<br>two</td><td>Three</td></tr></table>"
    )
    assert seen(html_text(page)) == ("Tom & Jo.\n\nOne\ntwo\n\nThree", ())


@pytest.mark.parametrize("style", ['color="#ffffff"', 'font-size="1pt"', 'font-size="5%"', 'display="none"'])
def test_hidden_opendocument_text(style):
    assert odt('<p>Seen.</p><p style-name="B">Extra.</p>', style) == ("Seen.", HIDDEN)


def test_opendocument_is_read_as_it_prints():
    body = (
        "<tracked-changes><p>Old.</p></tracked-changes><h>Cars</h>"
        '<p style-name="B">They<s/>are<note><p>A note.</p></note> <span>loud</span>.'
        "<frame><text-box><p>Boxed.</p></text-box></frame><annotation><p>Good!</p></annotation></p>"
    )
    assert odt(body, 'color="#ffffff"', 'background-color="#000000"') == (
        "Cars\n\nThey are loud.\n\nBoxed.",
        (),
    )


@pytest.mark.parametrize("hidden", [r"{\v Extra.}", r"\v Extra.\v0", r"\cf1 Extra.\plain", r"{\fs2 Extra.}"])
def test_hidden_rich_text(hidden):
    assert rtf(rf"Seen.\par {hidden}\par Too.") == ("Seen.\n\nToo.", HIDDEN)


def test_rich_text_is_read_as_it_prints():
    body = (
        r"{\header Lee 1\par}Caf\'e9 é {\deleted old }{\cf1\highlight2 seen} "
        r'{\field{\*\fldinst{HYPERLINK "http://a.example"}}{\fldrslt{here}}}.\par {\f1\'d5\'c5}\u20255?'
    )
    assert rtf(body) == ("Café é seen here.\n\n张伟", ())


def test_rich_text_is_never_read_in_part():
    with pytest.raises(AesError, match="text box"):
        rtf(r"Start.{\shp{\shptxt The rest.}}")
    with pytest.raises(AesError, match="damaged"):
        rich_text(rb"{\rtf1 It was cut sho")


def test_squared_paper_in_every_format():
    def grid(row, cell):
        return "".join(row.format("".join(map(cell, squares))) for squares in SQUARES)

    expected = ("我们要学会倾听。", ())
    assert seen(html_text(f"<table>{grid('<tr>{}</tr>', '<td>{}</td>'.format)}</table>")) == expected
    rows = grid("<table-row>{}</table-row>", "<table-cell><p>{}</p></table-cell>".format)
    assert odt(f"<table>{rows}</table>") == expected
    assert rtf(grid(r"\trowd {}\row ", lambda square: rf"\u{ord(square)}?\cell ")) == expected


def test_a_form_field_is_read_and_a_closed_dialog_is_not():
    content = html_text(
        '<p><input value="Cars are loud."><input type="hidden" value="7"></p><dialog>No.</dialog>'
    )
    assert (content.text, content.flags) == ("Cars are loud.", ("hidden_text",))
