"""Conditions on metadata and sections, such as "year>=1900" and "author=Austen|Melville"."""

import operator
import re
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from wsddb.errors import InputError

_CONDITION = re.compile(r"([^<>!=]+)(>=|<=|!=|=|<|>)(.*)", re.DOTALL)
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")
_DATE = re.compile(r"\d{4}(-\d\d){0,2}")
# A Roman numeral counts only alone or after a word such as "Chapter", and so not in "I saw".
_NUMERAL = re.compile(
    r"(\d{1,15})|^(?:(?:chapter|book|part|volume|act|scene|canto|letter)\s+|(?=[IVXLC]+(?:\.|$)))"
    r"(?=[IVXLC])(C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3}))(?<=[IVXLC])\b",
    re.IGNORECASE | re.ASCII,
)
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}
_ORDERS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}

# Conditions as they are typed; or for each key a value, or a list of values any of which will do.
Where = Mapping[str, Any] | Iterable[str]


class Condition(NamedTuple):
    key: str
    relation: str
    values: tuple[str, ...]  # several are alternatives

    def __str__(self) -> str:
        return f"{self.key}{self.relation}{'|'.join(self.values)}"

    def names(self, value: str) -> bool:
        """Whether the value is one that this speaks of. For "!=", those are the ones left out."""
        if self.relation in _ORDERS:
            pair = _comparable(value, self.values[0])
            return pair is not None and bool(_ORDERS[self.relation](*pair))
        wanted = (*self.values, "|".join(self.values))  # a value may have a "|" in it
        return any(_plain(value) == _plain(each) for each in wanted)


def key_form(key: str) -> str:
    return " ".join(key.lower().split())


def conditions(where: Where) -> list[Condition]:
    if isinstance(where, Mapping):
        listed = {
            key: each if isinstance(each, list | tuple | set) else [each]
            for key, each in where.items()
        }
        return [
            Condition(key_form(key), "=", tuple(map(str, each))) for key, each in listed.items()
        ]
    return list(map(_parsed, [where] if isinstance(where, str) else where))


def _parsed(typed: str) -> Condition:
    match = _CONDITION.fullmatch(typed.strip())
    if not match or not match[3].strip():
        raise InputError(f"Write a condition as in author=Austen or year>=1900, not '{typed}'.")
    values = [match[3]] if match[2] in _ORDERS else match[3].split("|")
    return Condition(key_form(match[1]), match[2], tuple(map(str.strip, values)))


def natural_order(value: str) -> tuple[Any, ...]:
    """A key that sorts numbers by size, and "Chapter 2" before "chapter 10"."""
    if isinstance(plain := _plain(value), float):
        return ("", plain, "")
    pieces = re.split(r"(\d{1,30})", plain)
    return tuple(int(each) if n % 2 else each for n, each in enumerate(pieces))


def number_in(value: str) -> float | None:
    """The value as a number, or the first in it: "Chapter 12" and "CHAPTER XII." are both 12."""
    if isinstance(plain := _plain(value), float):
        return plain
    if not (found := _NUMERAL.search(value)):
        return None
    if found[1]:
        return float(found[1])
    digits = [_ROMAN[each] for each in found[2].upper()]
    return float(sum(-n if n < after else n for n, after in pairwise([*digits, 0])))


def _plain(value: str) -> float | str:
    value = " ".join(value.casefold().split())
    return float(value) if _NUMBER.fullmatch(value) and len(value) < 16 else value


def _comparable(value: str, bound: str) -> tuple[Any, Any] | None:
    """None where the two have no order, as "unknown" and 1900 have not."""
    if _DATE.fullmatch(bound) and _DATE.match(value) and value[4:5] == "-":
        return value[: len(bound)], bound  # so that "<=1999" takes in all that year
    if isinstance(number := _plain(bound), float):
        found = number_in(value)
        return None if found is None else (found, number)
    return natural_order(value), natural_order(bound)
