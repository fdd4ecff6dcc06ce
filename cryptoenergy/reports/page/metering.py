"""The sections on what the meter saw."""

from collections import Counter
from statistics import median

import numpy as np

from cryptoenergy.errors import CryptoEnergyError
from cryptoenergy.meters.battery.discharge import discharges
from cryptoenergy.meters.pricing import read_part
from cryptoenergy.reports import sentences, units
from cryptoenergy.reports.figures.chart import Axis, Chart
from cryptoenergy.reports.figures.meters import lines_chart, model_chart, rail_chart, trace_chart
from cryptoenergy.reports.page.blocks import Block, Gallery, Paragraph, Section, Table, section
from cryptoenergy.reports.page.evidence import Evidence, grouped
from cryptoenergy.results.folder import WindowRow
from cryptoenergy.stats.groups import Group
from cryptoenergy.studies.cell import Cell
from cryptoenergy.studies.plan import REFERENCE

_MOST_TRACES = 4
_MOST_WINDOWS = 12
_MOST_RAILS = 16
_MOST_RAIL_COLUMNS = 5


def traces(evidence: Evidence) -> list[Section]:
    charts = []
    faults = []
    counted = {name: [each for each in rows if not each[1].excluded] for name, rows in evidence.windows.items()}
    for name in [name for name, rows in counted.items() if rows][-_MOST_TRACES:]:
        number, row = next((each for each in counted[name] if each[1].cell != REFERENCE), counted[name][0])
        rows = [each for n, each in evidence.windows[name] if (n, each.part) == (number, row.part) and each.operations]
        try:
            charts.append(_trace(evidence, name, number, rows))
        except FileNotFoundError:
            faults.append(Paragraph(f"{name} has no picture: its raw recording is not in its folder."))
        except CryptoEnergyError:
            faults.append(Paragraph(f"{name} has no picture: its raw recording cannot be read."))
    if evidence.meter.kind == "measured":
        words = "The line is the mean power, and the pale band runs from the least sample to the greatest."
    else:
        words = "A model knows the windows alone, so this is what it charged for them, and no recording."
    blocks: list[Block] = [Gallery("Power against time", charts), *faults]
    return section("Trace", f"The start of a run, with each counted window shaded and numbered. {words}", blocks)


def model_against_meter(evidence: Evidence) -> list[Section]:
    estimates_j = evidence.samples["model_energy_j"].to_numpy(float)
    found = [(group, group.median("energy") or 0, np.median(estimates_j[group.rows])) for group in evidence.groups]
    found = [each for each in found if each[1] > 0 and each[2] > 0]
    if evidence.meter.kind != "measured" or not found:
        return []
    ratios = [modelled_j / measured_j for _, measured_j, modelled_j in found]
    rows = [
        [sentences.describe(group.cell), units.energy(measured_j), units.energy(modelled_j), sentences.change(ratio)]
        for (group, measured_j, modelled_j), ratio in zip(found, ratios, strict=True)
    ]
    by_provider = grouped(found, lambda each: each[0].cell.provider)
    pairs_j = {name: np.array([each[1:] for each in alike]) for name, alike in by_provider.items()}
    models = [model.basis for run in evidence.runs.values() if (model := run.record.model)]
    profile = f" ({sentences.listed(list(dict.fromkeys(models)))})" if models else ""
    return section(
        "Model against meter",
        f"Against the meter, the model's estimate{profile} is {sentences.change(median(ratios))} for the median cell, "
        f"and from {sentences.change(min(ratios))} to {sentences.change(max(ratios))} over all cells.",
        [
            Gallery("Medians", [model_chart("Model against meter", pairs_j, evidence.colours)]),
            Table("Each cell", ["cell", "measured", "modelled", "model vs meter"], rows, "lr"),
        ],
    )


def rails(evidence: Evidence) -> list[Section]:
    windows: dict[tuple[str, Cell], list[WindowRow]] = {}
    for name, run in evidence.runs.items():
        for _, row in evidence.windows[name]:
            if not row.excluded and row.cell != REFERENCE and "components_j" in row.details:
                windows.setdefault((name, run.record.cells[row.cell].cell), []).append(row)
    by_cell = {group: rows for group in evidence.groups if (rows := windows.get((group.run, group.cell)))}
    totals_j = _by_rail([row for rows in by_cell.values() for row in rows])
    if not totals_j:
        return []
    ranked = sorted(totals_j, key=lambda name: -abs(totals_j[name]))
    shown_j = {name: totals_j[name] for name in ranked[:_MOST_RAILS]}
    if rest := ranked[_MOST_RAILS:]:
        shown_j[f"{len(rest)} other rails"] = sum(totals_j[name] for name in rest)
    named = ranked[:_MOST_RAIL_COLUMNS]
    lines = [_rail_row(group, of_cell, named) for group, of_cell in by_cell.items()]
    return section(
        "Energy by rail",
        "Where the energy went. Each rail is net of its own idle level, so one that the work leaves alone reads "
        "near zero on either side.",
        [
            Gallery("All cells", [rail_chart("Energy by rail", shown_j)]),
            Table("Mean energy per operation by rail", ["cell", *named, "other rails"], lines, "lr"),
        ],
    )


def discharge(evidence: Evidence) -> list[Section]:
    found = [each for run in evidence.runs.values() for each in discharges(run)]
    charts = []
    for cell, alike in grouped(found, lambda each: each.cell).items():
        lines = {
            f"discharge {n}": (np.array(d.time_s) / 60, np.array(d.percent, float)) for n, d in enumerate(alike, 1)
        }
        x, y = Axis("minutes", scale="linear"), Axis("battery level in %", scale="linear")
        charts.append(lines_chart(f"Discharge: {sentences.describe(cell)}", x, y, lines))
    rows = [
        [
            sentences.describe(each.cell),
            f"{each.percent[0]}% to {each.percent[-1]}%",
            *map(units.number, (each.minutes, each.megabytes, each.percent_per_100mb)),
        ]
        for each in found
    ]
    columns = ["cell", "battery", "minutes", "MB", "battery % per 100 MB"]
    return section(
        "Discharge",
        "The battery's level while a cell loops. These figures are measured with idle power included. The rate is "
        "taken between the level's first fall and its last, and is NA until it has fallen twice.",
        [Table("Each discharge", columns, rows, "lr"), Gallery("Curves", charts)],
    )


def _trace(evidence: Evidence, name: str, number: int, rows: list[WindowRow]) -> Chart:
    run = evidence.runs[name]
    labels = [
        ("the reference workload" if row.cell == REFERENCE else sentences.describe(run.record.cells[row.cell].cell))
        + (f" (left out: {row.excluded})" if row.excluded else "")
        for row in rows[:_MOST_WINDOWS]
    ]
    reading = read_part(run, run.round_path(number) / rows[0].part)
    return trace_chart(f"Trace: {name}, round {number}", reading, labels, run.record.meter.kind)


def _by_rail(rows: list[WindowRow]) -> dict[str, float]:
    totals_j: Counter[str] = Counter()
    for row in rows:
        totals_j.update({name: joules for name, joules in row.details["components_j"].items() if joules is not None})
    return dict(totals_j)


def _rail_row(group: Group, rows: list[WindowRow], named: list[str]) -> list[str]:
    totals_j, operations = _by_rail(rows), sum(row.operations for row in rows)
    figures_j = [totals_j.pop(name, 0.0) for name in named] + [sum(totals_j.values())]
    return [sentences.describe(group.cell), *(units.energy(joules / operations) for joules in figures_j)]
