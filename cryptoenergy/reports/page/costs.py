"""The sections on what each cell costs."""

from collections.abc import Sequence
from dataclasses import replace

from cryptoenergy.reports import sentences, tables
from cryptoenergy.reports.figures import cells
from cryptoenergy.reports.figures.chart import Chart
from cryptoenergy.reports.page.blocks import Entry, Gallery, Marked, Section, Table, section
from cryptoenergy.reports.page.evidence import Evidence, grouped
from cryptoenergy.reports.result_tables import median_tables, verdict_tables
from cryptoenergy.stats.comparison import Comparison
from cryptoenergy.stats.groups import split
from cryptoenergy.stats.verdicts import DEFAULT_MARGIN
from cryptoenergy.studies.catalogue import lookup
from cryptoenergy.studies.cell import Cell


def verdicts(comparisons: Sequence[Comparison]) -> list[Section]:
    blocks = []
    for table in map(tables.Table.tidied, verdict_tables(comparisons)):
        rows: list[list[Entry]] = [[*row[:-1], Marked(row[-1], row[-1].split()[0])] for row in table.rows]
        blocks.append(Table(table.title, table.header, rows, table.align, table.notes))
    return section(
        "Verdicts",
        "Each row sets b against a, with the two-sided Wilcoxon rank-sum test on the rounds and Holm's correction. "
        f"Lower or higher needs p < 0.05 and a change of more than {DEFAULT_MARGIN:.0%}. Equivalent needs the whole "
        "95% interval within that margin. Delta is Cliff's: -1 when every b is below every a, and +1 when above.",
        blocks,
    )


def medians(evidence: Evidence) -> list[Section]:
    blocks = []
    by_run = grouped(split(evidence.samples), lambda group: group.run).values()
    for plain, groups in zip(median_tables(evidence.samples), by_run, strict=True):
        table = plain.tidied()
        rows: list[Sequence[Entry]] = list(table.rows)
        block = Table(table.title, table.header, rows, table.align, table.notes)
        if any(marks := [standing(group.cell) for group in groups]):
            rows = [[*row, mark or ""] for row, mark in zip(rows, marks, strict=True)]
            block = replace(block, columns=[*table.header, "standing"], rows=rows, align=table.align + "l")
        blocks.append(block)
    return section("Medians", "Energy is net of idle. Both figures are for one operation in steady work.", blocks)


def charts(evidence: Evidence) -> list[Section]:
    """A section for each kind of chart that these cells allow."""
    line = "Medians, with a whisker from the lower quartile to the upper."
    kinds = [
        ("Distributions", "A dot for each round, and a bar at the median.", cells.distributions(evidence)),
        ("Energy against time", "A point for each round.", cells.energy_against_time(evidence)),
        ("Key size", line, cells.cost_against(evidence, "key_bits")),
        ("Payload size", line, cells.cost_against(evidence, "size_bytes")),
    ]
    return [each for title, words, found in kinds for each in section(title, words, _galleries(found))]


def missing(evidence: Evidence) -> list[Section]:
    reasons = without_results(evidence)
    rows = [[sentences.describe(cell), "NA", evidence.anonymiser.text(reason)] for cell, reason in reasons.items()]
    table = Table("Cells with no result", ["cell", "result", "reason"], rows, "l")
    return section("Not available", "These cells were asked for, and are in no other table or chart.", [table])


def without_results(evidence: Evidence) -> dict[Cell, str]:
    """Each cell that no run has a sample of, and why."""
    measured = {group.cell for group in evidence.groups}
    reasons = {}
    for name, run in evidence.runs.items():
        excluded = {row.cell: row.excluded for _, row in evidence.windows[name]}
        for index, record in enumerate(run.record.cells):
            if record.cell not in measured:
                reasons[record.cell] = record.unavailable or excluded.get(index) or "the run stopped before it"
    return reasons


def standing(cell: Cell) -> Marked | None:
    """None where the catalogue lacks the algorithm."""
    if not (algorithm := lookup(cell.algorithm)):
        return None
    name = algorithm.standing(cell.key_bits, cell.operation)
    concerns = "; ".join(algorithm.concerns(cell.key_bits, cell.operation))
    return Marked(name, "sound" if name == "recommended" else "unsafe", concerns)


def _galleries(found: Sequence[Chart]) -> list[Gallery]:
    return [Gallery(operation, alike) for operation, alike in grouped(found, lambda chart: chart.topic).items()]
