"""PowerPoint: what each slide shows. Hidden slides and the speaker's notes are not for readers."""

import io
from collections.abc import Iterable
from typing import Any

from pptx import Presentation
from pptx.shapes.group import GroupShape
from pptx.shapes.picture import Picture

from tether.knowledge.readers import typeset
from tether.knowledge.readers.flow import Flow, number
from tether.knowledge.readers.table import Table, row_of
from tether.knowledge.readers.text import HIDDEN, Text, listed
from tether.knowledge.readers.typeset import Look

LARGE_PICTURE = 0.4  # Of the slide.
LIST_STYLES = {"alphaLc": "lowerLetter", "alphaUc": "upperLetter"}
LIST_STYLES |= {"romanLc": "lowerRoman", "romanUc": "upperRoman"}


def read_pptx(content: bytes) -> Text:
    deck, flow = Presentation(io.BytesIO(content)), Flow()
    large = LARGE_PICTURE * (deck.slide_width or 0) * (deck.slide_height or 0)
    hidden, noted, pictured = [], [], []
    for place, slide in enumerate(deck.slides, 1):
        if slide.element.get("show") in ("0", "false"):
            hidden.append(place)
            continue
        notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
        if notes is not None and notes.text.strip():
            noted.append(place)
        if (title := slide.shapes.title) is not None:
            _write(flow, title.text_frame, heading=2)
        if not _read_shapes(flow, [shape for shape in slide.shapes if shape != title], large):
            pictured.append(place)
    for places, warning in (
        (hidden, "Hidden slides were left out"),
        (noted, "The speaker's notes were left out, on slides"),
        (pictured, "Large pictures, diagrams or embedded files were not read, on slides"),
    ):
        if places:
            flow.text.warn(f"{warning}: {listed(places)}.")
    return flow.text.finish(flow.first_heading)


def _read_shapes(flow: Flow, shapes: Iterable[Any], large: float) -> bool:
    """From top to bottom. False if one of them could not be read."""
    whole = True
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if shape.element.xpath("./*/p:cNvPr[@hidden='1' or @hidden='true']"):
            flow.text.warn(HIDDEN)
        elif isinstance(shape, GroupShape):
            whole &= _read_shapes(flow, shape.shapes, large)
        elif isinstance(shape, Picture):
            whole &= (shape.width or 0) * (shape.height or 0) < large
        elif shape.has_text_frame:
            _write(flow, shape.text_frame)
        elif getattr(shape, "has_table", False):
            _read_table(flow, shape.table)
        elif getattr(shape, "has_chart", False):
            whole &= _read_chart(flow, shape.chart)
        elif shape.element.tag.endswith("graphicFrame"):
            whole = False
    return whole


def _read_table(flow: Flow, table: Any) -> None:
    flow.open_table()
    grid = flow.grids[-1]
    for place, row in enumerate(table.rows):
        for cell in row.cells:
            if not cell.is_spanned:
                grid.open_cell(heads=place == 0 and table.first_row)
                _write(flow, cell.text_frame)
                grid.close_cell(columns=cell.span_width, rows=cell.span_height)
        grid.close_row()
    flow.close_table()


def _read_chart(flow: Flow, chart: Any) -> bool:
    """As the table of its values. False for one with no categories, such as a scatter chart."""
    if chart.has_title:
        _write(flow, chart.chart_title.text_frame)
    plots = [plot for plot in chart.plots if len(plot.categories)]
    for plot in plots:
        table = Table(flow.text.add, flow.text.warn)
        header = row_of(["", *(series.name for series in plot.series)])
        for cell in header:
            cell.heads = True
        table.add(header)
        for label, *values in zip(plot.categories, *(s.values for s in plot.series), strict=False):
            table.add(row_of([label, *("" if v is None else f"{v:.15g}" for v in values)]))
        table.flush()
    return bool(plots)


def _write(flow: Flow, frame: Any, heading: int = 0) -> None:
    counts: dict[int, int] = {}  # By level.
    for paragraph in frame.paragraphs:
        runs = {run._r: run for run in paragraph.runs}
        for child in paragraph._p:
            if run := runs.get(child):
                flow.write(shown := run.text, look := _look(run))
                if (link := run.hyperlink.address) and not look.struck:
                    flow.write(typeset.address(shown, link))
            elif child.tag.endswith(("}br", "}fld")):
                flow.write(child.findtext("{*}t") or " ")
        flow.close_paragraph(heading=heading, marker=_marker(paragraph, counts))


def _marker(paragraph: Any, counts: dict[int, int]) -> str:
    level, numbered = paragraph.level, paragraph._p.find("{*}pPr/{*}buAutoNum")
    for ended in [n for n in counts if n > level or (n == level and numbered is None)]:
        del counts[ended]
    if numbered is None or not paragraph.text.strip():
        return ""
    counts[level] = counts.get(level, number(numbered.get("startAt")) - 1) + 1
    return typeset.numeral(counts[level], LIST_STYLES.get(numbered.get("type", "")[:7], "")) + "."


def _look(run: Any) -> Look:
    properties = run._r.get_or_add_rPr()
    return Look(
        font=run.font.name or "",
        bold=bool(run.font.bold),
        struck=properties.get("strike", "noStrike") != "noStrike",
        raised=properties.get("baseline", "0")[:1] not in "0-",
    )
