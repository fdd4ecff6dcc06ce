"""The run folder: written as the run goes, and never overwritten. docs/formats.md describes it."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from cryptoenergy.errors import InputError
from cryptoenergy.paths import DEFAULT_RESULTS, write_atomically
from cryptoenergy.results.record import FORMAT_VERSION, RunRecord

RECORD_FILE = "run.json"
WINDOWS_FILE = "windows.json"

_RECORD = TypeAdapter(RunRecord)


@dataclass(frozen=True)
class WindowRow:
    """A priced window. Times and energies are for the whole window."""

    cell: int
    part: str
    """The folder, inside the round's, of the process that ran it."""
    operations: int = 0
    duration_s: float = 0.0
    cpu_s: float | None = None
    energy_j: float | None = None
    """Net of idle. None where the meter cannot see the work."""
    gross_energy_j: float | None = None
    model_energy_j: float | None = None
    memory_bytes: int | None = None
    temperature_c: float | None = None
    excluded: str | None = None
    """Why the window does not count. A cell that failed has such a row too."""
    details: dict[str, Any] = field(default_factory=dict)
    """The reading's quality figures, `components_j`, and where the window ran."""


@dataclass(frozen=True)
class Run:
    path: Path
    record: RunRecord

    @property
    def name(self) -> str:
        return self.path.name

    def round_path(self, number: int) -> Path:
        return self.path / "rounds" / f"{number:03}"

    def finished_rounds(self) -> list[int]:
        """A round is finished once its windows file exists, and that file appears whole or not at all."""
        files = self.path.glob(f"rounds/*/{WINDOWS_FILE}")
        return sorted(int(file.parent.name) for file in files if file.parent.name.isdecimal())

    def parts(self, number: int) -> list[Path]:
        """The folders of a round's processes, without those that were interrupted."""
        return sorted(part for part in self.round_path(number).glob("*") if part.name.isdecimal())

    def finish_round(self, number: int, rows: Iterable[WindowRow]) -> None:
        self.round_path(number).mkdir(parents=True, exist_ok=True)
        lines = ",\n".join(json.dumps(asdict(row), allow_nan=False) for row in rows)
        write_atomically(self.round_path(number) / WINDOWS_FILE, f"[\n{lines}\n]\n".encode())

    def windows(self, number: int) -> list[WindowRow]:
        file = self.round_path(number) / WINDOWS_FILE
        with _reading(file):
            return [WindowRow(**row) for row in json.loads(file.read_bytes())]


def set_aside(folder: Path) -> None:
    """Keep an interrupted round or process under a name that nothing counts."""
    if folder.exists():
        names = (folder.with_name(f"{folder.name}-interrupted-{attempt}") for attempt in count(1))
        folder.rename(next(name for name in names if not name.exists()))


def create_run(results: Path, record: RunRecord) -> Run:
    """Make a new folder under `results`, named for the time and the study."""
    stamp = re.sub(r"\D", "", record.started)
    stem = f"{stamp[:8]}-{stamp[8:14]}-{re.sub(r'[^A-Za-z0-9]+', '-', record.study).strip('-')[:60]}"
    results.mkdir(parents=True, exist_ok=True)
    for attempt in count(1):
        path = results / (stem if attempt == 1 else f"{stem}-{attempt}")
        try:
            path.mkdir()
        except FileExistsError:
            continue
        break
    write_atomically(path / RECORD_FILE, _RECORD.dump_json(record, indent=1))
    return Run(path, record)


def open_run(path: Path) -> Run:
    with _reading(path / RECORD_FILE):
        stored = json.loads((path / RECORD_FILE).read_bytes())
        if stored["format"] > FORMAT_VERSION:
            raise InputError(f"{path} has format {stored['format']}, from a newer cryptoenergy. Upgrade to read it.")
        return Run(path.resolve(), _RECORD.validate_python(stored))


def find_runs(paths: Sequence[Path]) -> list[Run]:
    """The runs in these run or results folders: in the order named, and oldest first within a results folder."""
    runs: dict[Path, Run] = {}
    for path in paths or [DEFAULT_RESULTS]:
        folders = [path] if (path / RECORD_FILE).is_file() else [f.parent for f in path.glob(f"*/{RECORD_FILE}")]
        if not folders:
            raise InputError(f"No runs in {path}. Make one: cryptoenergy run --provider BC,SC --alg AES/GCM/NoPadding")
        for run in sorted(map(open_run, folders), key=lambda run: (run.record.started, run.name)):
            runs.setdefault(run.path, run)
    return list(runs.values())


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{file} is damaged: {str(error).splitlines()[0]}") from error
