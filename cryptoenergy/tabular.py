"""The one reader for tables in CSV as people save them."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cryptoenergy.console import notice
from cryptoenergy.csv_cells import MISSING, decimal_marks, name_key, to_floats, why_not_numbers, without_unit
from cryptoenergy.csv_layout import Row, columns_of, find_layout, open_text, split_rows
from cryptoenergy.errors import InputError

MAX_TABLE_BYTES = 100_000_000

_SUMMARY = re.compile(r"(grand |sub)?totals?:?|sum:?|mean:?|average:?", re.IGNORECASE)


def read_table(path: Path, text_columns: Sequence[str] = ()) -> pd.DataFrame:
    """The table, indexed by line number. Columns of numbers are floats, the rest is text, and a missing value is NaN.

    `text_columns` stay as written, whatever they look like. `numbers` says why any other stayed text.
    """
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_TABLE_BYTES // 10**6} MB for a table. Split it.")
    layout = find_layout(path)
    if layout.names is None:
        raise InputError(f"{path} has no header. Add a first line that names its columns in words.")
    if not layout.rows:
        raise InputError(f"{path} has a header but no rows. Export it again.")
    with open_text(path) as file:
        rows = [row for row in split_rows(file, layout.separator) if row[0] >= layout.rows[0][0]]
    rows = _without_summary(path, [row for row in rows if row[1] != layout.names])
    columns = columns_of(path, rows, len(layout.names), layout.separator)
    figures = list(map(without_unit, columns, layout.names))
    marks = decimal_marks(figures, layout.separator)
    verbatim = [name_key(name) in map(name_key, text_columns) for name in layout.names]
    values = map(_converted, columns, figures, marks, verbatim)
    frame = pd.DataFrame(dict(enumerate(values)), index=[line for line, _ in rows])
    frame.columns = pd.Index(layout.names)
    frame.attrs["path"] = str(path)
    return frame


def find_column(frame: pd.DataFrame, name: str) -> str:
    """The column's name in the file, whatever its letter case, spacing and punctuation."""
    names = [str(column) for column in frame.columns]
    for spelled in (str, name_key, lambda text: name_key(re.sub(r"\s*\([^()]*\)$", "", text))):
        found = [column for column in names if spelled(column) in (name, name_key(name))]
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(f"{_source(frame)} has {len(found)} columns that match {name!r}. Rename all but one.")
    raise InputError(f"{_source(frame)} has no column {name!r}. Its columns: {', '.join(filter(None, names))}")


def numbers(frame: pd.DataFrame, column: str) -> NDArray[np.float64]:
    """A column's values, with NaN where one is missing, or an error that names the first that is no plain number."""
    values = frame[column]
    if pd.api.types.is_numeric_dtype(values):
        return values.to_numpy(dtype=np.float64)
    raise InputError(f"{_source(frame)} {why_not_numbers(column, list(values.dropna().items()))}")


def _converted(
    cells: list[str], figures: list[str], mark: str | None, verbatim: bool
) -> "NDArray[np.float64] | list[str | None]":
    if verbatim:
        return [cell or None for cell in cells]
    if mark:
        return to_floats(figures, mark)
    return [None if MISSING.fullmatch(cell) and cell[:1] != "#" else cell for cell in cells]


def _without_summary(path: Path, rows: list[Row]) -> list[Row]:
    """A last row such as `Total` sums the data up, unless other rows start with that word too."""
    line, cells = rows[-1]
    word = next(filter(None, cells))
    if len(rows) > 1 and _SUMMARY.fullmatch(word) and not any(word in other for _, other in rows[:-1]):
        notice(f"{path} line {line} starts with {word!r}, so it is left out as a summary of the rows above.")
        return _without_summary(path, rows[:-1])
    return rows


def _source(frame: pd.DataFrame) -> str:
    return str(frame.attrs.get("path", "The table"))
