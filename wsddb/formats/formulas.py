"""Cells that a spreadsheet would run. A CSV is written with an apostrophe before each."""

import re

# Text that already has such apostrophes gets one more, so that taking one away is always right.
FORMULA = re.compile(r"'* *[-=+@\t\r\n]")


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell
