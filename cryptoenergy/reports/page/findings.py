"""The sentences that a report opens with."""

from collections import Counter
from collections.abc import Iterator, Sequence

from cryptoenergy.reports import sentences
from cryptoenergy.reports.page.blocks import Finding, Findings, Section
from cryptoenergy.reports.page.costs import standing, without_results
from cryptoenergy.reports.page.evidence import Evidence, grouped
from cryptoenergy.stats.comparison import Comparison

_MOST_SENTENCES = 6
_TALLY_FROM = 4


def opening(evidence: Evidence, comparisons: Sequence[Comparison]) -> Section:
    found = [*_provider_tallies(comparisons), *sentences.findings(comparisons)]
    found = found or [sentences.cost(group) for group in evidence.groups[:_MOST_SENTENCES]]
    return Section("Findings", [Findings([Finding(text) for text in (*found, *_security(evidence), _scope(evidence))])])


def _provider_tallies(comparisons: Sequence[Comparison]) -> list[str]:
    """With many cells, which provider wins how often says more than any one verdict."""
    between = [each for each in comparisons if each.factor == "provider" and each.metric == "energy"]
    tallies = []
    for (a, b), alike in grouped(between, lambda each: (each.a, each.b)).items():
        if len(alike) >= _TALLY_FROM:
            count = Counter(each.verdict for each in alike)
            tallies.append(
                f"In {len(alike)} like cells, {b} uses less energy than {a} in {count['lower']} and more in "
                f"{count['higher']} ({count['equivalent']} equivalent, {count['inconclusive']} inconclusive; "
                f"{alike[0].energy_kind})."
            )
    return tallies[:_MOST_SENTENCES]


def _security(evidence: Evidence) -> Iterator[str]:
    count = Counter(mark.text for group in evidence.groups if (mark := standing(group.cell)))
    if weak := [f"{count[name]} {name}" for name in ("broken", "legacy") if count[name]]:
        yield (
            f"Cheap is not safe: of the cells, the catalogue rates {' and '.join(weak)}. The medians mark them. "
            "For a sound choice: cryptoenergy advise"
        )


def _scope(evidence: Evidence) -> str:
    fewest, most = (pick(len(group.rounds) for group in evidence.groups) for pick in (min, max))
    each = _counted(most, "sample") if fewest == most else f"{fewest} to {most} samples"
    parts = [f"This rests on {_counted(len(evidence.groups), 'cell')} with {each} a cell"]
    parts[0] += f", from {_counted(len(evidence.runs), 'run')}."
    if missing := len(without_results(evidence)):
        parts.append(f"There is no result for {_counted(missing, 'other cell')}.")
    if excluded := sum(bool(row.excluded) for rows in evidence.windows.values() for _, row in rows):
        parts.append(f"Left out: {_counted(excluded, 'window')}, with reasons under Quality.")
    for name, run in evidence.runs.items():
        if (finished := len(run.finished_rounds())) < run.record.rounds:
            parts.append(f"{name} is unfinished: it has {finished} of {run.record.rounds} rounds.")
    return " ".join(parts)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
