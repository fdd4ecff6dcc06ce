"""The replication package: runs with nothing private in them, their tables, and a checksum of every file."""

import hashlib
import io
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from itertools import count
from pathlib import Path

import pandas as pd

from cryptoenergy.errors import InputError
from cryptoenergy.paths import DEFAULT_RESULTS, replacing
from cryptoenergy.reports.formats import comparison_frame
from cryptoenergy.reports.spreadsheet import to_csv
from cryptoenergy.results import run_files
from cryptoenergy.results.anonymity import Anonymiser
from cryptoenergy.results.comparing import finished_samples
from cryptoenergy.results.folder import RECORD_FILE, WINDOWS_FILE, Run, find_runs
from cryptoenergy.stats.compare import compare_samples
from cryptoenergy.stats.summary import summarise
from cryptoenergy.studies.files import dump_study
from cryptoenergy.studies.study import Study

CHECKSUMS_FILE = "SHA256SUMS"

# What the tables are computed from.
_PRICED = (RECORD_FILE, WINDOWS_FILE)
_README = """\
A replication package, made by cryptoenergy {version}.

cryptoenergy-results/   a folder for each run: its circumstances, plans, journals, raw recordings and priced windows
studies/                each run's cells, as a study file
tables/                 the samples, their medians, and the comparisons
SHA256SUMS              a checksum of every other file

Check the archive, and that its data give its tables:

    cryptoenergy pack --check THIS_FILE.zip

Or unpack it and, in its folder, with no device and no network:

    sha256sum -c SHA256SUMS
    cryptoenergy export                   gives tables/samples.csv
    cryptoenergy compare --format csv     gives tables/comparisons.csv
    cryptoenergy report

To measure the same cells on your own device: cryptoenergy run --study studies/RUN.toml

Serial numbers, host and user names, addresses and paths are replaced by stand-ins such as private-serial-1.
Providers' jars and input files are not included. Each run.json has their SHA-256.
"""


def write_package(runs: Sequence[Run], out: Path) -> list[Path]:
    """Returns the files in the run folders that were left out."""
    if out.exists():
        raise InputError(f"{out} already exists, and a package is never overwritten. Choose another name with --out.")
    finished_samples(runs)
    files = {run.path: run_files.own_files(run) for run in runs}
    anonymiser = Anonymiser()
    for file in (file for own in files.values() for file in own):
        run_files.learn(file, anonymiser)
    out.parent.mkdir(parents=True, exist_ok=True)
    with replacing(out) as zipped, zipfile.ZipFile(zipped, "w") as archive, tempfile.TemporaryDirectory() as staging:
        entries = _entries(files, anonymiser, Path(staging))
        sums = [f"{_store(archive, name, chunks)}  {name}\n" for name, chunks in entries]
        _store(archive, CHECKSUMS_FILE, ["".join(sums).encode()])
    return [file for run in runs for file in run_files.strangers(run, files[run.path])]


def check_package(file: Path) -> int:
    """Returns how many files match their checksums. Raises InputError for any damage."""
    try:
        with zipfile.ZipFile(file) as archive, tempfile.TemporaryDirectory() as staging:
            names = _verified(archive)
            archive.extractall(staging, [name for name in names if name.rpartition("/")[2] in _PRICED])
            for name, text in _tables(find_runs([Path(staging) / DEFAULT_RESULTS])).items():
                if name not in names or not _same_table(archive.read(name), text.encode()):
                    raise ValueError(f"its data do not give its {name}. Is this the version named in its README.txt?")
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError(f"{file} is not a sound replication package: {error}") from error
    return len(names)


def _entries(
    files: dict[Path, list[Path]], anonymiser: Anonymiser, staging: Path
) -> Iterator[tuple[str, Iterable[bytes]]]:
    """The tables come from the cleaned copies, since those are what a reader will have."""
    yield "README.txt", [_README.format(version=version("cryptoenergy")).encode()]
    taken: set[str] = set()
    for path, own in files.items():
        stem = re.sub(r"[^\w.-]+", "-", anonymiser.text(path.name)).strip(".-") or "run"
        folder = next(name for n in count(1) if (name := f"{stem}-{n}" if n > 1 else stem).lower() not in taken)
        taken.add(folder.lower())
        for file in own:
            name = (DEFAULT_RESULTS / folder / file.relative_to(path)).as_posix()
            chunks: Iterable[bytes] = run_files.cleaned(file, anonymiser)
            if file.name in _PRICED:
                chunks = list(chunks)
                (staging / name).parent.mkdir(parents=True, exist_ok=True)
                (staging / name).write_bytes(b"".join(chunks))
            yield name, chunks
    runs = find_runs([staging / DEFAULT_RESULTS])
    for run in runs:
        if run.record.device.kind != "imported":
            yield f"studies/{run.name}.toml", [dump_study(_study(run)).encode()]
    for name, text in _tables(runs).items():
        yield name, [text.encode()]


def _study(run: Run) -> Study:
    record = run.record
    return Study(
        record.study,
        tuple(dict.fromkeys(each.cell for each in record.cells)),
        record.rounds,
        until_battery_percent=record.until_battery_percent,
        outlier_factor=record.outlier_factor,
        probe_defaults="defaults" in record.circumstances,
    )


def _tables(runs: Sequence[Run]) -> dict[str, str]:
    samples = finished_samples(runs)
    return {
        "tables/samples.csv": to_csv(samples),
        "tables/medians.csv": to_csv(summarise(samples)),
        "tables/comparisons.csv": to_csv(comparison_frame(compare_samples(samples))),
    }


def _same_table(stored: bytes, computed: bytes) -> bool:
    """Another processor's logarithms may differ in the last digit."""
    try:
        first, second = (pd.read_csv(io.BytesIO(text), low_memory=False) for text in (stored, computed))
        pd.testing.assert_frame_equal(first, second, rtol=1e-9, atol=0)
    except AssertionError:
        return False
    return True


def _store(archive: zipfile.ZipFile, name: str, chunks: Iterable[bytes]) -> str:
    """Returns the checksum. The entry has no date, so the same runs give the same archive."""
    entry, digest = zipfile.ZipInfo(name), hashlib.sha256()
    entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o100644 << 16
    with archive.open(entry, "w", force_zip64=name.endswith(".bin")) as stored:
        for chunk in chunks:
            digest.update(chunk)
            stored.write(chunk)
    return digest.hexdigest()


def _verified(archive: zipfile.ZipFile) -> list[str]:
    names = [name for name in archive.namelist() if not name.endswith("/")]
    if CHECKSUMS_FILE not in names:
        raise ValueError(f"it has no {CHECKSUMS_FILE}")
    names.remove(CHECKSUMS_FILE)
    listed = {line[66:]: line[:64] for line in archive.read(CHECKSUMS_FILE).decode().splitlines()}
    if lacking := listed.keys() - set(names):
        raise ValueError(f"it lacks {min(lacking)!r}")
    for name in names:
        with archive.open(name) as stored:
            if hashlib.file_digest(stored, "sha256").hexdigest() != listed.get(name):  # type: ignore[call-overload]
                raise ValueError(f"{name!r} does not match its checksum" if name in listed else f"{name!r} was added")
    return names
