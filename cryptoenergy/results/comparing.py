"""From the paths that a user names to comparisons, with an account of what was left out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from cryptoenergy.errors import InputError
from cryptoenergy.reports.sentences import describe, listed
from cryptoenergy.results.folder import Run
from cryptoenergy.results.foreign import TableQuery, table_contrasts
from cryptoenergy.results.samples import load_samples, run_names
from cryptoenergy.stats.compare import compare_samples
from cryptoenergy.stats.comparison import Comparison
from cryptoenergy.stats.groups import METRICS, Group, latest, split
from cryptoenergy.stats.pairing import FACTOR_WORDS, differences
from cryptoenergy.stats.rerun import run_command
from cryptoenergy.stats.verdicts import DEFAULT_MARGIN, judge
from cryptoenergy.studies.cell import Cell


@dataclass(frozen=True)
class Rules:
    margin: float = DEFAULT_MARGIN
    correction: str = "holm"
    paired: bool = False
    baseline: str | None = None


@dataclass(frozen=True)
class Outcome:
    comparisons: list[Comparison]
    notices: list[str] = field(default_factory=list)
    samples: pd.DataFrame | None = None
    """None for a foreign table."""


def compare_table(path: Path, query: TableQuery, rules: Rules) -> Outcome:
    contrasts, notices = table_contrasts(path, query, paired=rules.paired, baseline=rules.baseline)
    return Outcome(judge(contrasts, rules.margin, rules.correction), notices)


def compare_runs(
    sides: Sequence[Sequence[Run]],
    rules: Rules,
    *,
    by: Sequence[str] = (),
    metrics: Sequence[str] = tuple(METRICS),
    allow_unlike: bool = False,
    for_gate: bool = False,
) -> Outcome:
    """A side is the runs of one path.

    Sides that hold the same cells are a before and an after, and are compared by run unless `by` says otherwise.
    """
    runs = list({run.path: run for side in sides for run in side}.values())
    names = dict(zip((run.path for run in runs), run_names(runs), strict=True))
    samples = finished_samples(runs)
    groups = split(samples)
    notices = list(_unfinished(runs, list(names.values())))
    compared, of_sides = samples, [{names[run.path] for run in side} for side in sides]
    if (not by or (for_gate and list(by) == ["run"])) and (chosen := _before_and_after(groups, of_sides, for_gate)):
        by, compared = ["run"], samples.iloc[np.concatenate([group.rows for group in chosen])]
        if lone := [cell for cell, count in Counter(group.cell for group in chosen).items() if count == 1]:
            notices.append(f"In one run only, so not compared: {listed(list(map(describe, lone)))}.")
    comparisons = compare_samples(compared, by=by, metrics=metrics, allow_unlike=allow_unlike, **vars(rules))
    if for_gate and not by and len(sides) > 1:
        comparisons = [each for each in comparisons if not any({each.run_a, each.run_b} <= side for side in of_sides)]
    notices += _gaps(groups, metrics, allow_unlike)
    if not (comparisons or for_gate):
        notices.append(f"Nothing to compare: {_why_nothing(groups, by, rules.baseline)}")
    return Outcome(comparisons, notices, samples)


def finished_samples(runs: Sequence[Run]) -> pd.DataFrame:
    samples = load_samples(runs)
    if samples.empty:
        raise InputError(
            f"No samples in {listed([run.name for run in runs])}: no round finished with a window that counts. "
            "Continue an interrupted run: cryptoenergy run --resume"
        )
    return samples


def _before_and_after(groups: Sequence[Group], sides: Sequence[set[str]], for_gate: bool) -> list[Group]:
    """The groups to compare by run alone, or none if the paths are not a before and an after."""
    if len(sides) > 1:
        of_sides = [latest(group for group in groups if group.run in side) for side in sides]
        cells = [{group.cell for group in side} for side in of_sides]
        repeated = set.intersection(*cells) if for_gate else all(each == cells[0] for each in cells)
        return list(dict.fromkeys(group for side in of_sides for group in side)) if repeated else []
    if not for_gate:
        return []
    # A folder that CI adds to: only its last change is judged, or one old regression would fail every later build.
    history: dict[Cell, list[Group]] = {}
    for group in groups:
        history.setdefault(group.cell, []).append(group)
    last_two = [group for runs in history.values() for group in runs[-2:]]
    return sorted(last_two, key=lambda group: group.run_order) if len(last_two) > len(history) else []


def _unfinished(runs: Sequence[Run], names: Sequence[str]) -> Iterator[str]:
    for run, name in zip(runs, names, strict=True):
        if (finished := len(run.finished_rounds())) < run.record.rounds:
            yield f"{name} is unfinished: it has {finished} of {run.record.rounds} rounds."


def _gaps(groups: Sequence[Group], metrics: Sequence[str], allow_unlike: bool) -> Iterator[str]:
    setups = {group.setup: f"{group.device} by {' '.join(filter(None, group.setup[1:]))}" for group in groups}
    if len(setups) > 1 and not allow_unlike:
        yield (
            f"The runs come from unlike devices, builds or meters ({listed(list(setups.values()))}), "
            "so they are not set against each other. To do so all the same, add --allow-unlike."
        )
    if "energy" in metrics and (blind := [group for group in groups if np.isnan(group.values["energy"]).all()]):
        cells = listed(list(dict.fromkeys(describe(group.cell) for group in blind)))
        yield f"The meter gave no energy for {cells}, so only time is compared there."


def _why_nothing(groups: Sequence[Group], by: Sequence[str], baseline: str | None) -> str:
    if baseline is not None:
        return f"no cell has a counterpart that differs from {baseline} in one factor. Check --baseline."
    last = groups[-1]
    others = [group for group in groups if group.setup == last.setup and group.cell.operation == last.cell.operation]
    rivals = [group.cell for group in others if group.cell != last.cell]
    if not rivals:
        return (
            f"{describe(last.cell)} has no rival on the same device and meter. "
            "Name two of something, as in: cryptoenergy run --provider BC,SC --alg AES/GCM/NoPadding"
        )
    nearest = min(rivals, key=lambda cell: len(differences(cell, last.cell)))
    factors = [FACTOR_WORDS[name] for name in differences(nearest, last.cell)]
    pair = f"the nearest cells, {describe(nearest)} and {describe(last.cell)}, differ in {listed(factors)}."
    if len(factors) == 1:
        return f"{pair} Leave out {'--by' if by else '--metric'} to compare them."
    return f"{pair} To tell those apart, measure them together: {run_command([nearest, last.cell], last.target)}"
