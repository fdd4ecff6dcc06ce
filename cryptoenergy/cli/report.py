"""`cryptoenergy report`"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from cryptoenergy.cli.options import RunPaths
from cryptoenergy.errors import InputError


class FigureFormat(StrEnum):
    PDF = "pdf"
    SVG = "svg"
    PNG = "png"


def report(
    paths: RunPaths = None,
    out: Annotated[Path, typer.Option(help="The page to write.")] = Path("report.html"),
    figures: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also save each figure as a file in this folder.")
    ] = None,
    figure_format: Annotated[
        FigureFormat | None, typer.Option(case_sensitive=False, help="The format of those files. [default: pdf]")
    ] = None,
) -> None:
    """Write one self-contained HTML page, and print its headline findings."""
    if figure_format and not figures:
        raise InputError("--figure-format needs a folder for the figures. Add: --figures DIR")

    from cryptoenergy.results.folder import find_runs

    runs = find_runs(paths or [])

    from cryptoenergy.console import notice
    from cryptoenergy.reports.figures.files import save_figures
    from cryptoenergy.reports.page.compose import compose
    from cryptoenergy.reports.page.html import check_destination, write_page
    from cryptoenergy.reports.page.text import headlines

    check_destination(out)
    chapters = compose(runs)
    write_page(chapters, out)
    print(headlines(chapters))
    notice(f"Wrote {out}")
    if figures:
        saved = save_figures(chapters, figures, figure_format or FigureFormat.PDF)
        notice(f"Wrote {len(saved)} figures to {figures}")
