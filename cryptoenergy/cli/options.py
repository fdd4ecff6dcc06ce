"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class TargetKind(StrEnum):
    ANDROID = "android"
    HOST = "host"


class TableOrJson(StrEnum):
    TABLE = "table"
    JSON = "json"


RunPaths = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[PATH]...", help="Run folders or results folders. [default: cryptoenergy-results]"),
]
Format = Annotated[TableOrJson, typer.Option("--format", case_sensitive=False)]
Providers = Annotated[
    list[str] | None, typer.Option("--provider", metavar="NAME", help="Repeat it, or give a comma list.")
]
TargetChoice = Annotated[
    TargetKind | None,
    typer.Option("--target", case_sensitive=False, help="[default: the attached phone, else this computer]"),
]
Monsoon = Annotated[str | None, typer.Option(metavar="SERIAL", help="Which Monsoon, when there are several.")]
Volts = Annotated[float | None, typer.Option(help="Set the Monsoon's output. [default: leave it as it is]")]
Waivers = Annotated[list[str] | None, typer.Option(metavar="NAME", help="Go on despite this preflight error.")]
