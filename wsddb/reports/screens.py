"""The tables that are more than rows and columns: a concordance, and a word sketch."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice, takewhile, zip_longest

from wsddb.reports.listings import printable, shortened, table_lines
from wsddb.searches.answers import Collocate, Line
from wsddb.searches.concordance import cut

_MEASURED_LINES = 200
_NAME, _LEAST_CONTEXT = 20, 10  # characters
_COLUMN, _GAP = 24, "   "


def concordance_lines(lines: Iterable[Line], width: int | None) -> Iterator[str]:
    """The words in one column. On a screen of some `width`, names and contexts are cut to fit."""
    columns, lines = ("document", "start", "sense", "left", "text", "right"), iter(lines)
    first = list(islice(lines, _MEASURED_LINES))
    if width is None:
        rows = ((e.document, e.start, e.sense, *e[2:5]) for e in chain(first, lines))
        return table_lines(columns, rows)
    folders = zip(*(line.document.split("/")[:-1] for line in first), strict=False)
    folder = "".join(f"{each[0]}/" for each in takewhile(lambda e: len(set(e)) == 1, folders))

    def place(line: Line) -> tuple[str, int, str]:
        name, most = line.document.removeprefix(folder).removesuffix(".txt"), min(_NAME, width // 6)
        if len(name) > most:
            name = name.rpartition("/")[2]
        name = name if len(name) <= most else f"{name[: most // 2 - 1]}…{name[-most // 2 :]}"
        return name, line.start, line.sense

    fixed = [(*columns[:3], "text"), *((*place(line), line.text) for line in first)]
    room = width - sum(
        max(len(str(cell)) for cell in each) + 2 for each in zip(*fixed, strict=True)
    )
    side = max((room - 3) // 2, _LEAST_CONTEXT)
    fitted = (
        (*place(e), cut(e.left.rstrip()[::-1], side)[::-1], e.text, cut(e.right.lstrip(), side))
        for e in chain(first, lines)
    )
    return (shortened(row[:-1], width) + "\n" for row in table_lines(columns, fitted))


def sketch_lines(collocates: Iterable[Collocate], width: int | None) -> Iterator[str]:
    """Each sense's collocates in a column, with their logDice and their count."""
    columns = [_column(list(own)) for _, own in groupby(collocates, lambda row: row.sense)]
    across = max(((width or 110) + len(_GAP)) // (_COLUMN + len(_GAP)), 1)
    for first in range(0, len(columns), across):
        yield "\n" * bool(first)
        for cells in zip_longest(*columns[first : first + across], fillvalue=""):
            yield printable(_GAP.join(cell.ljust(_COLUMN) for cell in cells)).rstrip() + "\n"


def _column(rows: Sequence[Collocate]) -> list[str]:
    gloss = rows[0].sense_gloss or ""
    start = cut(gloss, _COLUMN)
    return [
        shortened(f"{rows[0].sense} ({rows[0].sense_occurrences:,})", _COLUMN),
        start,
        shortened(gloss[len(start) :].strip(), _COLUMN),
        f"{'':-<13} dice    n".ljust(_COLUMN, " "),
        *(f"{shortened(e.collocate, 13):<13}{e.log_dice:5.1f}{e.occurrences:5}" for e in rows),
    ]
