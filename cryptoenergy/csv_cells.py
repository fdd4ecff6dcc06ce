"""What the cells of a CSV file mean: names however they are spelled, and numbers with either decimal mark."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

MISSING = re.compile(r"|-|na|n/a|nan|null|#[\w/]+[!?]?", re.IGNORECASE)
"""An empty cell, or a spreadsheet's word for one."""

_GROUPING = {".": ", '", ",": ". '"}
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(([1-9]\d{{0,2}}([{grouping}]\d{{3}})+|\d+)([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?", re.ASCII
    )
    for mark, grouping in _GROUPING.items()
}


def normal(text: str) -> str:
    """Text that looks the same is the same: one form for accents, and one kind of space."""
    return text if text.isascii() else re.sub("[\xa0\u2009\u202f]", " ", unicodedata.normalize("NFC", text))


def name_key(name: str) -> str:
    """`Start (s)`, `start_s` and `START S` have one key. A micro sign becomes u."""
    return re.sub(r"[\W_]+", "", normal(name).casefold().replace("μ", "u")) or name


def last_word(name: str) -> str:
    """Where a column's name has its unit: `ms` in `Time (ms)` and in `time_ms`."""
    return re.split(r"[\W_]+", name.strip(" )]"))[-1]


def without_unit(cells: list[str], name: str) -> list[str]:
    """`12 ms` under `time_ms` is 12. Any other unit stays, and makes its cell text."""
    unit = last_word(name)
    if not unit.isalpha() or unit == name:
        return cells
    with_unit = re.compile(rf"([-+]?[\d.,]*\d) ?{unit}", re.IGNORECASE)
    return [match[1] if cell[-1:].isalpha() and (match := with_unit.fullmatch(cell)) else cell for cell in cells]


def decimal_marks(columns: Sequence[Sequence[str]], separator: str) -> list[str | None]:
    """Each column's decimal mark, or None if it holds text or could be read in two ways.

    Only values such as 1.234 and 1,234 leave a doubt. The other columns settle it where they agree.
    """
    possible = [_possible_marks(column) for column in columns]
    certain = {mark for marks in possible if len(marks) == 1 for mark in marks}

    def mark_of(column: Sequence[str], marks: set[str]) -> str | None:
        if len(marks) < 2:
            return next(iter(marks), None)
        if len(certain) == 1:
            return next(iter(certain))
        if not any("," in cell for cell in column):
            return "."
        return "," if separator == ";" and not certain else None

    return list(map(mark_of, columns, possible))


def to_floats(cells: Iterable[str], mark: str) -> NDArray[np.float64]:
    plain = str.maketrans(mark, ".", _GROUPING[mark])
    return np.array([np.nan if MISSING.fullmatch(cell) else float(cell.translate(plain)) for cell in cells])


def why_not_numbers(name: str, lines_and_cells: Sequence[tuple[object, str]]) -> str:
    """For a column that has no decimal mark: the first value at fault, and the cure."""
    odd = [(line, cell) for line, cell in lines_and_cells if not _possible_marks([cell])]
    line, cell = (odd or [(line, cell) for line, cell in lines_and_cells if "," in cell] or lines_and_cells)[0]
    problem = "is not a number" if odd else "has a comma that could mark decimals or thousands"
    return f"line {line}: {name} {cell[:40]!r} {problem}. Write it plainly, like 1234.5."


def _possible_marks(cells: Iterable[str]) -> set[str]:
    filled = {cell for cell in cells if not MISSING.fullmatch(cell)}
    return {mark for mark, number in _NUMBER.items() if all(map(number.fullmatch, filled))}
