"""Comparisons in each of `compare`'s formats, and as `run` ends with them."""

import json
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from typing import Any

import pandas as pd

from cryptoenergy.reports import latex, markdown, sentences, terminal
from cryptoenergy.reports.result_tables import median_tables, verdict_tables
from cryptoenergy.reports.spreadsheet import to_csv
from cryptoenergy.stats.compare import compare_samples
from cryptoenergy.stats.comparison import Comparison, ReferenceCheck
from cryptoenergy.stats.groups import CELL_FIELDS, split

_LEADING = [
    *("metric", "a", "b", "n_a", "n_b", "median_a", "median_b", "w", "p", "p_adjusted", "cliffs_delta"),
    *("ratio", "ratio_low", "ratio_high", "verdict"),
]
_FIELDS = list(dict.fromkeys([*_LEADING, *(field.name for field in fields(Comparison))]))
_NESTED = {"cell_a": CELL_FIELDS, "cell_b": CELL_FIELDS, "reference": [field.name for field in fields(ReferenceCheck)]}


def render(comparisons: Sequence[Comparison], samples: pd.DataFrame | None, output_format: str) -> str:
    if output_format == "json":
        # A comparison to a line: readable, and far quicker than indented JSON.
        lines = ",\n".join(json.dumps(_record(each), allow_nan=False) for each in comparisons)
        return f'{{"comparisons": [\n{lines}\n]}}'
    if output_format == "csv":
        return to_csv(comparison_frame(comparisons)).removesuffix("\n")
    provenance = [] if samples is None else sentences.provenance(samples)
    tables = verdict_tables(comparisons) or ([] if samples is None else median_tables(samples))
    if output_format == "latex":
        return latex.document(tables, provenance)
    layout = markdown.document if output_format == "markdown" else terminal.document
    return layout(tables, [*sentences.findings(comparisons), *provenance])


def run_ending(samples: pd.DataFrame) -> str:
    """The medians and the plain sentences that end a run."""
    found = sentences.findings(compare_samples(samples))
    found = found or [sentences.cost(group) for group in split(samples)[: sentences.MOST_SENTENCES]]
    return terminal.document(median_tables(samples), [*found, *sentences.provenance(samples)])


def comparison_frame(comparisons: Sequence[Comparison]) -> pd.DataFrame:
    """A row for each comparison, with the cells and the reference check spread over columns."""
    columns: dict[str, Any] = {}
    for name in _FIELDS:
        values = [getattr(each, name) for each in comparisons]
        if name in _NESTED:
            columns |= {f"{name}_{part}": [getattr(value, part, None) for value in values] for part in _NESTED[name]}
        else:
            columns[name] = [" ".join(value) for value in values] if name == "notes" else values
    whole = [name for name in columns if name.endswith(("key_bits", "size_bytes", "rounds_needed"))]
    return pd.DataFrame(columns).astype(dict.fromkeys(whole, "Int64"))


def _record(comparison: Comparison) -> dict[str, Any]:
    values = vars(comparison)
    return {name: vars(values[name]) if is_dataclass(values[name]) else values[name] for name in _FIELDS}
