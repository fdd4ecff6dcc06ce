"""The Python API, for notebooks. Import its names from `cryptoenergy`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

import pandas as pd

from cryptoenergy.paths import DEFAULT_RESULTS
from cryptoenergy.reports.formats import comparison_frame as to_frame
from cryptoenergy.reports.sentences import finding as explain
from cryptoenergy.results.folder import find_runs
from cryptoenergy.results.samples import load_samples
from cryptoenergy.stats.compare import compare_samples as compare
from cryptoenergy.stats.comparison import Comparison
from cryptoenergy.stats.summary import summarise

__all__ = ["Comparison", "compare", "explain", "load", "run", "summarise", "to_frame"]


def load(*paths: str | Path) -> pd.DataFrame:
    """The samples in these run or results folders, by default `cryptoenergy-results`: a row per cell and round."""
    return load_samples(find_runs([Path(path).expanduser() for path in paths]))


def run(
    study: str | Path | None = None,
    *,
    providers: str | Sequence[str] = (),
    algorithms: str | Sequence[str] = (),
    operations: str | Sequence[str] = (),
    key_sizes: int | Sequence[int] = (),
    sizes: int | str | Sequence[int | str] = (),
    rounds: int | None = None,
    target: Literal["android", "host"] | None = None,
    device: str | None = None,
    meter: Literal["monsoon", "rails", "battery", "model"] | None = None,
    profile: str | Path | None = None,
    results: str | Path = DEFAULT_RESULTS,
    seed: int | None = None,
) -> pd.DataFrame:
    """Measure a study, or the cells that the lists make, as `cryptoenergy run` does. Returns the new run's samples."""
    from cryptoenergy import session
    from cryptoenergy.console import notice
    from cryptoenergy.running.outcome import failed_cells, remarks
    from cryptoenergy.running.request import Request

    request = Request(
        _texts(providers),
        _texts(algorithms),
        _texts(operations),
        _texts(key_sizes),
        _texts(sizes),
        study=None if study is None else str(study),
        rounds=rounds,
    )
    request.validate()
    setup = session.Setup(target, device, meter, profile, results=Path(results).expanduser(), seed=seed)
    setup = session.located(setup)
    finished = session.measure(request.to_study(str(setup.target)), **vars(setup))
    for line in (*remarks(finished), *failed_cells(finished)):
        notice(line)
    return load_samples([finished])


def _texts(values: int | str | Sequence[int | str]) -> list[str]:
    return list(map(str, values)) if isinstance(values, Iterable) and not isinstance(values, str) else [str(values)]
