"""Blocks as a Word document."""

import io
import re
from collections.abc import Sequence
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Cm, Pt, RGBColor
from docx.table import Table, _Row
from docx.text.paragraph import Paragraph

from bot.exports.blocks import Block, Figure, Heading, NumberedTable, Prose, TableLine

PAGE_CM, MARGIN_CM = (21.0, 29.7), 2.2
TEXT_CM = PAGE_CM[0] - 2 * MARGIN_CM
PICTURE_CM = 10.5, 21.0  # the most, across and down
MOST_UNBROKEN_LINES = 25  # a longer table may run over a page's end
WIDEST_LABEL = 30  # characters, past which a cell wraps rather than widen its column
WIDEST_HEADER = 12
MOST_CM_PER_CHARACTER = 0.36  # or the eye loses its row in a table of two columns
NOT_DRAWN = "This picture could not be drawn. Export again to get it."
# XML cannot hold most of these, and the overrides would turn the figures after a name round.
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def word_file(blocks: Sequence[Block], images: Sequence[bytes | None]) -> bytes:
    """Lay the blocks out. `images` has a PNG for each figure, or None where drawing failed."""
    document = _blank()
    tables, figures = count(1), enumerate(images, start=1)
    for block in blocks:
        match block:
            case Heading(text, is_title):
                _write(document.add_paragraph(), text, "Title" if is_title else "Heading1")
            case Prose(text):
                _write(document.add_paragraph(), text)
            case NumberedTable():
                _add_table(document, block, next(tables))
            case Figure():
                _add_figure(document, block, *next(figures))
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _blank() -> Document:
    document = docx.Document()
    about = document.core_properties
    about.author, about.comments = "", "Made by logitbot"
    about.created = about.modified = datetime.now(UTC)
    page = document.sections[0]
    page.page_width, page.page_height = map(Cm, PAGE_CM)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(MARGIN_CM)
    number = page.footer.paragraphs[0]
    number.alignment = WD_ALIGN_PARAGRAPH.CENTER
    _child(number._p, "fldSimple", instr="PAGE")

    for name, size, before, after in [
        ("Normal", 11, 0, 8),
        ("Title", 18, 0, 10),
        ("Heading 1", 13, 14, 4),
        ("Caption", 10, 10, 4),
        ("Cell", 9.5, 1.5, 1.5),
        ("Note", 9, 4, 10),
    ]:
        is_new = name in ("Cell", "Note")
        styles = document.styles
        style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH) if is_new else styles[name]
        style.font.name, style.font.size = "Calibri", Pt(size)
        style.font.color.rgb = RGBColor(0, 0, 0)
        layout = style.paragraph_format
        layout.space_before, layout.space_after = Pt(before), Pt(after)
        layout.line_spacing = 1.1 if name == "Normal" else 1
    return document


def _write(paragraph: Paragraph, text: str, style_id: str | None = None) -> Paragraph:
    paragraph._p.style = style_id  # looking a style up by name would take most of the time
    paragraph.add_run(_clean(text))
    return paragraph


def _clean(text: str) -> str:
    return _NOT_TEXT.sub(" ", text)


def _add_table(document: Document, grid: NumberedTable, number: int) -> None:
    """Rule it as journals do: above and below the header, and below the last row."""
    caption = _write(document.add_paragraph(), f"Table {number}. {grid.caption}", "Caption")
    caption.paragraph_format.keep_with_next = True
    lines = [TableLine(grid.header), *grid.lines]
    table = document.add_table(0, len(grid.header))
    table.autofit = False
    for column, width in zip(table.columns, _widths(lines), strict=True):
        column.width = Cm(width)
    # Copying a row is many times quicker than formatting each of its cells.
    patterns: dict[tuple[bool, bool, bool], BaseOxmlElement] = {}
    for place, line in enumerate(lines):
        look = place == 0, place == len(lines) - 1, line.is_indented
        if look not in patterns:
            patterns[look] = _pattern_row(table, grid, *look)
        row = deepcopy(patterns[look])
        for holder, text in zip(row.iter(qn("w:t")), line.cells, strict=True):
            holder.text = _clean(text)
        table._tbl.append(row)
    _write(document.add_paragraph(), grid.note, "Note")


def _pattern_row(
    table: Table, grid: NumberedTable, is_header: bool, is_last: bool, is_indented: bool
) -> BaseOxmlElement:
    """Return a formatted row with a space in each cell. It is not left in the table."""
    row: _Row = table.add_row()  # type: ignore[no-untyped-call]
    _child(row._tr.get_or_add_trPr(), "cantSplit")
    if is_header:
        _child(row._tr.get_or_add_trPr(), "tblHeader")  # repeats on each page
    for index, cell in enumerate(row.cells):
        paragraph = _write(cell.paragraphs[0], " ", "Cell")
        if index >= grid.labels:
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        if index == 0 and is_indented:
            paragraph.paragraph_format.left_indent = Cm(0.4)
        if is_header or len(grid.lines) < MOST_UNBROKEN_LINES:
            paragraph.paragraph_format.keep_with_next = True
        if is_header:
            paragraph.runs[0].bold = True
        if is_header or is_last:
            borders = _child(cell._tc.get_or_add_tcPr(), "tcBorders")
            for side in ["top", "bottom"] if is_header else ["bottom"]:
                _child(borders, side, val="single", sz="6", color="000000")
    table._tbl.remove(row._tr)
    return row._tr


def _widths(lines: list[TableLine]) -> list[float]:
    """Share the page out by each column's longest cell. A long header wraps."""
    header, *body = (line.cells for line in lines)
    needs = []
    for title, *cells in zip(header, *body, strict=True):
        longest = max(min(len(title), WIDEST_HEADER), *map(len, [*title.split(), *cells]))
        needs.append(3 + min(longest, WIDEST_LABEL))
    return [need * min(TEXT_CM / sum(needs), MOST_CM_PER_CHARACTER) for need in needs]


def _add_figure(document: Document, figure: Figure, number: int, image: bytes | None) -> None:
    caption = _write(document.add_paragraph(), f"Figure {number}. {figure.caption}", "Caption")
    caption.paragraph_format.keep_with_next = True
    paragraph = document.add_paragraph()
    if image is None:
        _write(paragraph, NOT_DRAWN)
        return
    paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
    shape = paragraph.add_run().add_picture(io.BytesIO(image))
    scale = min(PICTURE_CM[0] / shape.width, PICTURE_CM[1] / shape.height)
    shape.width, shape.height = Cm(scale * shape.width), Cm(scale * shape.height)
    shape._inline.docPr.set("descr", _clean(figure.picture.alt_text))


def _child(parent: BaseOxmlElement, tag: str, **attributes: str) -> BaseOxmlElement:
    """Add an element for which python-docx has no method."""
    child = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})
    parent.append(child)
    return child
