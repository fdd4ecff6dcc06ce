"""The tables of medians and verdicts."""

from collections.abc import Callable, Sequence

import pandas as pd

from cryptoenergy.reports import sentences, units
from cryptoenergy.reports.tables import Table
from cryptoenergy.stats.comparison import Comparison
from cryptoenergy.stats.groups import CELL_FIELDS
from cryptoenergy.stats.pairing import FACTOR_WORDS
from cryptoenergy.stats.summary import summarise
from cryptoenergy.studies.cell import Cell


def median_tables(samples: pd.DataFrame) -> list[Table]:
    """A table for each run."""
    summary = summarise(samples)
    tables = []
    for run, cells in summary.groupby("run", sort=False):
        rows = []
        for row in cells.astype({"key_bits": object, "size_bytes": object}).to_dict("records"):
            cell = Cell(*(row[name] for name in CELL_FIELDS))
            spread = (row["energy_q3_j"] - row["energy_q1_j"]) / 2 / row["energy_j"] if row["energy_j"] > 0 else None
            figures = units.energy(row["energy_j"]), "" if spread is None else f"±{spread:.1%}"
            described = [sentences.describe(cell, [name]) for name in CELL_FIELDS]
            rows.append([*described, *figures, units.duration(row["time_s"]), str(row["n"])])
        energy = f"energy ({cells['energy_kind'].iloc[0]})"
        header = ["provider", "algorithm", "operation", "key", "payload", "key store", energy, "quartiles", "time", "n"]
        tables.append(Table(f"Medians per operation in {run}", header, "lllrrlrrrr", rows))
    return tables


def verdict_tables(comparisons: Sequence[Comparison]) -> list[Table]:
    """A table for each metric, factor and device."""
    sections: dict[tuple[str, str, str | None, str | None], list[Comparison]] = {}
    for each in comparisons:
        sections.setdefault((each.metric, each.factor, each.device, each.energy_kind), []).append(each)
    several_devices = len({each.device for each in comparisons}) > 1
    return [_verdict_table(section, several_devices) for section in sections.values()]


def _verdict_table(comparisons: Sequence[Comparison], name_device: bool) -> Table:
    first = comparisons[0]
    kind = f" ({first.energy_kind})" if first.energy_kind else ""
    figure: Callable[[float], str]
    if first.cell_a is None:
        title, figure = f"{first.metric}{kind} by {first.factor}", units.number
    else:
        title = f"{first.metric.capitalize()}{kind} by {FACTOR_WORDS[first.factor]}"
        title += f" on {first.device}" if name_device else ""
        figure = units.energy if first.metric == "energy" else units.duration
    footnotes: dict[str, int] = {}
    rows = []
    for each in comparisons:
        notes = [f"{each.reason[0].upper()}{each.reason[1:]}."] if each.reason else []
        notes += each.notes
        # More rounds of the same run need no command spelled out. A joint run does.
        notes += [f"To settle it: {each.command}"] if each.command and each.drift_prone else []
        marks = "".join(f"[{footnotes.setdefault(note, len(footnotes) + 1)}]" for note in notes)
        rounds = f"(needs n = {each.rounds_needed})" if each.rounds_needed else ""
        rows.append(
            [
                sentences.context(each),
                *sentences.sides(each),
                figure(each.median_a),
                figure(each.median_b),
                sentences.change(each.ratio),
                sentences.interval(each),
                sentences.change(each.reference.ratio) if each.reference else "",
                units.p_value(each.p_adjusted),
                f"{each.cliffs_delta:+.2f}",
                sentences.counts(each),
                " ".join(filter(None, [each.verdict, rounds, marks])),
            ]
        )
    p = "p" if all(each.p == each.p_adjusted for each in comparisons) else "p (Holm)"
    header = ["", "a", "b", "median a", "median b", "b vs a", "95% interval", "net of drift", p, "delta", "n", "b is"]
    return Table(title, header, "lllrrrrrrrrl", rows, [f"[{number}] {note}" for note, number in footnotes.items()])
