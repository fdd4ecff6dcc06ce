"""Each chart of a report as a file, for papers and slides."""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from cryptoenergy.console import notice
from cryptoenergy.paths import write_atomically
from cryptoenergy.reports.figures.drawing import draw
from cryptoenergy.reports.page.blocks import Chapter


def save_figures(chapters: Sequence[Chapter], folder: Path, file_format: str) -> list[Path]:
    """Files are named for their titles, so a paper's references to them survive a new report."""
    folder.mkdir(parents=True, exist_ok=True)
    uses: Counter[str] = Counter()
    saved = []
    for chapter in chapters:
        for chart in chapter.charts():
            stem = "-".join(re.findall("[a-z0-9]+", chart.title.lower()))[:120]
            uses[stem] += 1
            path = folder / f"{stem}{f'_{uses[stem]}' if uses[stem] > 1 else ''}.{file_format}"
            with warnings.catch_warnings(record=True, action="always") as caught:
                write_atomically(path, draw(chart, chapter.stamp, file_format))
            if any("Glyph" in str(warning.message) for warning in caught or ()):
                notice(f"The font lacks some characters of {path}. They show with: --figure-format svg")
            saved.append(path)
    return saved
