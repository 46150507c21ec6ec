"""Keys to group by, such as "author", "year:decade", "chapter:10" and "date:month"."""

import re
from math import floor
from typing import NamedTuple

from wsddb.errors import InputError
from wsddb.filters import key_form, number_in

_YEARS = {"year": 1, "decade": 10, "century": 100}
_BINNED = re.compile(r"(.+):\s*(\d{1,9}|day|month|quarter|year|decade|century)")
_DATE = re.compile(r"(\d{4})-(0[1-9]|1[0-2])(?:-(\d\d))?(?!\d)")
_ON_A_SCALE = re.compile(r"(-?\d{1,15}(?:\.\d+)?)(?:s|–-?\d+|-Q([1-4]))?")


class Key(NamedTuple):
    name: str
    bin: str | None

    @classmethod
    def parse(cls, typed: str) -> Key:
        binned = _BINNED.fullmatch(key_form(typed))
        if binned and not binned[2].strip("0"):
            raise InputError(f"A bin's width is at least 1, not as in '{typed}'.")
        return cls(binned[1].strip(), binned[2]) if binned else cls(key_form(typed), None)

    def label(self, value: str | None) -> str | None:
        """Of the value's bin. None for a value that fits none."""
        if self.bin is None or value is None:
            return value
        date = _DATE.match(value)
        if self.bin in {"day", "month", "quarter"}:
            if not date or (self.bin == "day" and not date[3]):
                return None
            quarter = f"{date[1]}-Q{(int(date[2]) + 2) // 3}"
            return {"day": date[0], "month": date[0][:7], "quarter": quarter}[self.bin]
        if (number := number_in(value)) is None:
            return None
        width = _YEARS.get(self.bin) or int(self.bin)
        low = floor(number / width) * width
        if self.bin == "decade":
            return f"{low}s"
        return str(low) if width == 1 else f"{low}–{low + width - 1}"


def place(label: str) -> float | None:
    """Where a number, a date or a bin lies on an axis. None for anything else."""
    if date := _DATE.match(label):
        return int(date[1]) + (int(date[2]) - 1 + (int(date[3] or 1) - 1) / 31) / 12
    if scale := _ON_A_SCALE.fullmatch(label):
        return float(scale[1]) + (int(scale[2] or 1) - 1) / 4
    return None
