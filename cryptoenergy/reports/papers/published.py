"""The figures that the papers print. They are shown beside a run's own, and never enter a statistic with them."""

import csv
import tomllib
from typing import Any

from cryptoenergy.paths import PROFILES
from cryptoenergy.reports.page.blocks import Marked

_FOLDER = PROFILES / "published"


def introduction(study: str) -> str:
    about = _about(study)
    return f"{about['citation']} {about['setup']}"


def published_rows(study: str) -> list[dict[str, str]]:
    """An empty value is one that the paper marks as not available."""
    with (_FOLDER / _about(study)["figures"]).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def published_defaults(study: str) -> dict[str, dict[str, str]]:
    """By provider and bare algorithm name."""
    return dict(_about(study)["defaults"])


def published(text: str) -> Marked:
    return Marked(text, "published", "published, not measured here")


def source_note(study: str) -> str:
    return f"Figures in italics are published, from the paper's {_about(study)['device']}. The rest are this run's:"


def _about(study: str) -> dict[str, Any]:
    about: dict[str, Any] = tomllib.loads((_FOLDER / "papers.toml").read_text(encoding="utf-8"))[study]
    return about
