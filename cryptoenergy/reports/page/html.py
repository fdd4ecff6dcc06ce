"""The report as one HTML file that needs no network."""

import base64
import hashlib
import os
import signal
from collections.abc import Sequence
from importlib.metadata import version
from itertools import starmap
from multiprocessing import Pool
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from cryptoenergy.errors import InputError
from cryptoenergy.paths import write_atomically
from cryptoenergy.reports.figures.drawing import draw
from cryptoenergy.reports.page.blocks import Chapter

_ASSETS = Path(__file__).parent
_CHARTS_PER_WORKER = 16
"""Fewer are drawn sooner than a process can start and import matplotlib."""
_SIGNATURE = b'<meta name="generator" content="cryptoenergy'


def check_destination(out: Path) -> None:
    """A report may replace an earlier report, and nothing else."""
    if out.is_dir():
        raise InputError(f"{out} is a folder. Name the page: --out {out / 'report.html'}")
    if out.exists() and out.stat().st_size:
        with out.open("rb") as file:
            if _SIGNATURE not in file.read(1024):
                raise InputError(f"{out} exists and is not a report. Choose another name with --out.")


def write_page(chapters: Sequence[Chapter], out: Path) -> None:
    environment = Environment(
        loader=FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    images = _images(chapters)
    script = (_ASSETS / "filter.js").read_text(encoding="utf-8")
    page = environment.get_template("page.html").render(
        chapters=chapters,
        version=version("cryptoenergy"),
        image=lambda chart: images[id(chart)],
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    out.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(out, page.encode(errors="replace"))


def _images(chapters: Sequence[Chapter]) -> dict[int, str]:
    """By the chart's id. As an image, each chart keeps its element ids and styles to itself."""
    jobs = [(chart, chapter.stamp, "svg") for chapter in chapters for chart in chapter.charts()]
    workers = min(os.cpu_count() or 1, len(jobs) // _CHARTS_PER_WORKER)
    if workers > 1:
        with Pool(workers, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
            drawn = pool.starmap(draw, jobs)
    else:
        drawn = list(starmap(draw, jobs))
    urls = ("data:image/svg+xml;base64," + base64.b64encode(svg).decode() for svg in drawn)
    return {id(chart): url for (chart, _, _), url in zip(jobs, urls, strict=True)}
