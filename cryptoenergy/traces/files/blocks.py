"""The numbers in a trace file of any length, a block of lines at a time.

Arrow reads a tidy block. Any other goes the slow way, which copes with hand edits and names a line at fault.
"""

import os
from array import array
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv as arrow_csv

from cryptoenergy.csv_cells import decimal_marks, to_floats, why_not_numbers, without_unit
from cryptoenergy.csv_layout import Layout, Row, columns_of, reading_text, split_rows
from cryptoenergy.errors import InputError
from cryptoenergy.traces.files.recording import check_size
from cryptoenergy.traces.totals import Floats

_BLOCK_BYTES = 1 << 23


def read_columns(path: Path, layout: Layout, wanted: Mapping[str, int]) -> dict[str, NDArray[Any]]:
    """Time in double precision and the rest in single. A missing value is NaN.

    Each ends in one spare NaN, so that times can become the edges of their samples without a copy.
    """
    # An array grows in place, where joining blocks at the end would hold everything twice.
    stores = {name: array("d" if name == "time" else "f") for name in wanted}
    reader = _BlockReader(path, layout, wanted)
    with reading_text(path), ThreadPoolExecutor(1) as parser:
        parsed = (parser.submit(reader.read, *block) for block in _data_blocks(path, layout.rows[0][0]))
        # Looking one block ahead keeps the parser busy while this thread reads and stores.
        for block, _ in pairwise(chain(parsed, [None])):
            assert block
            for store, values in zip(stores.values(), block.result(), strict=True):
                store.frombytes(values.astype(store.typecode, copy=False).data.cast("B"))
    for store in stores.values():
        store.append(np.nan)
    return {name: np.frombuffer(store, store.typecode) for name, store in stores.items()}


def _data_blocks(path: Path, line: int) -> Iterator[tuple[bytes, int]]:
    """The blocks from this line on, each with the number of its first line."""
    for number, data in enumerate(_blocks(path)):
        if number == 0:
            check_size(path, data.count(b"\n") * path.stat().st_size / len(data))
            data = data.removeprefix(BOM_UTF8).split(b"\n", line - 1)[-1]
        yield data, line
        line += int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))


def _blocks(path: Path) -> Iterator[bytes]:
    """Whole lines, ended by line feeds. They stay bytes, as decoding would take a third of the time."""
    with path.open("rb") as file:
        while data := file.read(_BLOCK_BYTES):
            end = data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1
            if end and len(data) == _BLOCK_BYTES:
                file.seek(end - len(data), os.SEEK_CUR)
                data = data[:end]
            yield data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


class _BlockReader:
    def __init__(self, path: Path, layout: Layout, wanted: Mapping[str, int]) -> None:
        self._path, self._layout, self._wanted = path, layout, wanted
        cells = layout.rows[0][1]
        self._width = len(layout.names or cells)
        self._is_doubled = (
            layout.separator == ","
            and len(cells) == 2 * self._width
            and all(cell.removeprefix("-").isdecimal() for cell in cells)
        )
        self._noise = [(b"np.float64(", b""), (b")", b"")] if any("np.float64(" in cell for cell in cells) else []
        if layout.separator == " " and cells[0].endswith("s"):
            self._noise.append((b"s ", b" "))
        self._head: list[Row] = []
        self._mark = "."

    def read(self, data: bytes, line: int) -> list[Floats]:
        for noise, plain in self._noise:
            data = data.replace(noise, plain)
        if self._is_doubled:
            data = _with_decimal_points(data)
        if not self._head:
            self._head = self._rows(b"\n".join(data.split(b"\n", 200)[:200]), line)
            self._mark = "," if "," in self._marks(self._head) else "."
        return self._quickly(data) or self._slowly(self._rows(data, line))

    def _quickly(self, data: bytes) -> list[Floats] | None:
        names = [str(index) for index in self._wanted.values()]
        first_line = data[: data.find(b"\n")]
        # PyMonsoon ends each line with a separator.
        width = self._width + first_line.endswith(self._layout.separator.encode())
        types = dict.fromkeys(names, pa.float64()) | dict.fromkeys(map(str, range(self._width, width)), pa.null())
        try:
            table = arrow_csv.read_csv(
                pa.py_buffer(data),
                arrow_csv.ReadOptions(column_names=list(map(str, range(width))), block_size=1 << 20),
                arrow_csv.ParseOptions(delimiter=self._layout.separator),
                arrow_csv.ConvertOptions(
                    column_types=types, include_columns=list(types), null_values=[""], decimal_point=self._mark
                ),
            )
        except pa.ArrowInvalid:
            return None
        if not len(table) or any(table[name].null_count for name in names):
            return None
        columns: list[Floats] = [
            np.concatenate([np.from_dlpack(chunk) for chunk in table[name].chunks]) for name in names
        ]
        return columns if all(np.isfinite(column).all() for column in columns) else None

    def _slowly(self, rows: list[Row]) -> list[Floats]:
        marks = self._marks([*self._head, *rows])
        columns = []
        for name, cells, mark in zip(self._wanted, self._cells(rows), marks, strict=True):
            numbered = [(line, cell) for (line, _), cell in zip(rows, cells, strict=True)]
            if mark is None:
                raise InputError(f"{self._path} {why_not_numbers(name, numbered)}")
            columns.append(to_floats(cells, mark))
            if name == "time" and len(untimed := np.flatnonzero(~np.isfinite(columns[-1]))):
                raise InputError(f"{self._path} line {numbered[untimed[0]][0]} has no time. Give it one, or delete it.")
        return columns

    def _rows(self, data: bytes, line: int) -> list[Row]:
        rows = split_rows(data.decode().split("\n"), self._layout.separator, line)
        return [row for row in rows if row[1] != self._layout.names]

    def _cells(self, rows: list[Row]) -> list[list[str]]:
        columns = columns_of(self._path, rows, self._width, self._layout.separator)
        if self._layout.names:
            return [without_unit(columns[index], self._layout.names[index]) for index in self._wanted.values()]
        return [columns[index] for index in self._wanted.values()]

    def _marks(self, rows: list[Row]) -> list[str | None]:
        return decimal_marks(self._cells(rows), self._layout.separator)


def _with_decimal_points(data: bytes) -> bytes:
    """PowerTool in a decimal-comma locale still separates with commas, so every other one in a line marks decimals."""
    codes = np.frombuffer(data, np.uint8).copy()
    commas = np.flatnonzero(codes == ord(","))
    line_starts = np.searchsorted(commas, np.flatnonzero(codes == ord("\n")))
    first_in_line = np.repeat(np.r_[0, line_starts], np.diff(np.r_[0, line_starts, len(commas)]))
    codes[commas[(np.arange(len(commas)) - first_in_line) % 2 == 0]] = ord(".")
    return codes.tobytes()
