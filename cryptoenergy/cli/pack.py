"""`cryptoenergy pack`"""

from pathlib import Path
from typing import Annotated

import typer

from cryptoenergy.cli.options import RunPaths
from cryptoenergy.errors import InputError


def pack(
    paths: RunPaths = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE.zip", help="The package to write.")] = None,
    check: Annotated[
        Path | None,
        typer.Option(metavar="FILE.zip", help="Check a package: its checksums, and that its data give its tables."),
    ] = None,
) -> None:
    """Make a replication package, free of serial numbers, host names, addresses and paths."""
    if check and (out or paths):
        raise InputError("--check reads a package and writes none. Give it alone: cryptoenergy pack --check FILE.zip")
    if not (check or out):
        raise InputError("Name the package to write: cryptoenergy pack --out replication.zip")

    from cryptoenergy.results.folder import find_runs

    runs = find_runs(paths or []) if out else []

    from cryptoenergy.console import notice
    from cryptoenergy.reports.sentences import listed
    from cryptoenergy.results.package import check_package, write_package

    if check:
        print(f"{check} is sound: {check_package(check)} files match their checksums, and its data give its tables.")
        return
    assert out
    if left_out := sorted({file.name for file in write_package(runs, out)}):
        notice(f"Left out, as no part of a finished round's data: {listed(left_out, 8)}")
    notice(f"Wrote {out}. Check it: cryptoenergy pack --check {out}")
