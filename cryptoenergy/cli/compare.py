"""`cryptoenergy compare`."""

import math
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cryptoenergy.errors import InputError
from cryptoenergy.paths import DEFAULT_RESULTS

if TYPE_CHECKING:
    from cryptoenergy.results.comparing import Outcome

_MOST_NAMED = 10


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"
    LATEX = "latex"


class Correction(StrEnum):
    HOLM = "holm"
    NONE = "none"


class Metric(StrEnum):
    ENERGY = "energy"
    TIME = "time"


def compare(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="Run or results folders, or one CSV. [default: cryptoenergy-results]"),
    ] = None,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="FACTOR", help="provider, key-size, alg, size, key-store, op or run. CSV: a column."),
    ] = None,
    output_format: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.TABLE,
    margin: Annotated[str, typer.Option(metavar="PERCENT", help="A difference this small does not matter.")] = "5%",
    correction: Annotated[Correction, typer.Option(case_sensitive=False, help="For many tests.")] = Correction.HOLM,
    paired: Annotated[bool, typer.Option("--paired", help="The signed-rank test, pairing by round or row.")] = False,
    baseline: Annotated[str | None, typer.Option(metavar="VALUE", help="Set the others against this one.")] = None,
    metric: Annotated[Metric | None, typer.Option(case_sensitive=False, help="Only this one.")] = None,
    allow_unlike: Annotated[bool, typer.Option("--allow-unlike", help="Compare across devices and meters.")] = False,
    fail_above: Annotated[
        str | None, typer.Option(metavar="PERCENT", help="Exit 1 if any b is surely more than this above its a.")
    ] = None,
    value: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="CSV: the measurements.")] = None,
    within: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="CSV: hold this column equal.")] = None,
    where: Annotated[list[str] | None, typer.Option(metavar="COLUMN=VALUE", help="CSV: only these rows.")] = None,
    iqr: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="CSV: drop each group's outliers, at 1.5 IQR.")
    ] = None,
    pair_by: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="CSV: the signed-rank test, pairing rows on this column.")
    ] = None,
) -> None:
    """Say which of the measured cells cost less, by how much, and how sure that is."""
    paths = paths or []
    fraction = _fraction("--margin", margin)
    limit = None if fail_above is None else _fraction("--fail-above", fail_above)
    is_table = any(path.is_file() for path in paths)
    if is_table and (len(paths) > 1 or len(by or ()) != 1 or not value or metric or allow_unlike):
        raise InputError(
            "Compare one table at a time, as in: cryptoenergy compare TABLE.csv --by COLUMN --value COLUMN"
        )
    if missing := [path for path in paths if not path.exists()]:
        raise InputError(f"{missing[0]} does not exist. Name a run folder, a results folder or a CSV file.")
    if not is_table and (value or within or where or iqr or pair_by):
        raise InputError("--value, --within, --where, --iqr and --pair-by are for a CSV file. Runs need none of them.")

    from cryptoenergy.results.folder import find_runs

    sides = [] if is_table else [find_runs([path]) for path in paths or [DEFAULT_RESULTS]]

    from cryptoenergy.console import notice
    from cryptoenergy.reports.formats import render
    from cryptoenergy.reports.sentences import provenance
    from cryptoenergy.results.comparing import Rules, compare_runs, compare_table
    from cryptoenergy.results.foreign import TableQuery

    rules = Rules(fraction, correction.value, paired or bool(pair_by), baseline)
    if is_table and by and value:
        query = TableQuery(by[0], value, within or (), where or (), iqr or (), pair_by or ())
        outcome = compare_table(paths[0], query, rules)
    else:
        outcome = compare_runs(
            sides,
            rules,
            by=[name.strip() for names in by or () for name in names.split(",")],
            metrics=[each.value for each in ([metric] if metric else Metric)],
            allow_unlike=allow_unlike,
            for_gate=limit is not None,
        )
    for line in outcome.notices:
        notice(line)
    if output_format in (Format.JSON, Format.CSV) and outcome.samples is not None:
        notice("\n".join(provenance(outcome.samples)))
    print(render(outcome.comparisons, outcome.samples, output_format))
    if limit is not None:
        _enforce(outcome, limit)


def _fraction(option: str, text: str) -> float:
    """`10%`, `10` and `0.1` are the same. Nobody means a bare 0.1 as a tenth of a percent, or 10 as tenfold."""
    try:
        number = float(text.strip().removesuffix("%"))
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise InputError(f"{option} {text} is not a percentage of zero or more. Write it like 10%.")
    return number / 100 if text.strip().endswith("%") or number >= 1 else number


def _enforce(outcome: "Outcome", limit: float) -> None:
    from cryptoenergy.console import notice
    from cryptoenergy.reports import sentences
    from cryptoenergy.stats.gate import apply_gate

    if not outcome.comparisons:
        raise InputError("The gate has nothing to compare. Give it the same cells twice: cryptoenergy compare BASE NEW")
    gate, above = apply_gate(outcome.comparisons, limit), f"more than {limit * 100:g}% above"
    for prefix, comparisons in (("Above the limit", gate.failed), ("Above it only with drift", gate.drifted)):
        for each in comparisons[:_MOST_NAMED]:
            notice(f"{prefix}: {sentences.finding(each)}")
    if gate.failed:
        notice(f"Gate failed: in {len(gate.failed)} of {len(outcome.comparisons)} comparisons, b is {above} a.")
        raise typer.Exit(1)
    if gate.blind:
        raise InputError(
            f"The gate cannot judge {len(gate.blind)} of {len(outcome.comparisons)} comparisons, which have no 95% "
            f"interval. Run more rounds, or gate on --metric time. The first: {sentences.finding(gate.blind[0])}"
        )
    notice(f"Gate passed: in none of {len(outcome.comparisons)} comparisons is b surely {above} a.")
