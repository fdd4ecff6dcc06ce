"""`cryptoenergy import`."""

import json
import math
from pathlib import Path
from typing import Annotated

import typer

from cryptoenergy.cli.options import Format, TableOrJson
from cryptoenergy.errors import InputError
from cryptoenergy.paths import DEFAULT_RESULTS


def import_(
    trace: Annotated[Path, typer.Argument(help="PyMonsoon or PowerTool CSV, PT4, AOSP text, or any meter's CSV.")],
    markers: Annotated[
        Path | None, typer.Option(metavar="CSV", help="start_s,end_s (or _ms, _us, _ns), and perhaps label,operations.")
    ] = None,
    results: Annotated[
        Path, typer.Option(metavar="DIR", help="Where labelled markers become a run.")
    ] = DEFAULT_RESULTS,
    output_format: Format = TableOrJson.TABLE,
    offset: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Trace clock minus marker clock. [default: found in the trace]"),
    ] = None,
    columns: Annotated[
        str | None, typer.Option(metavar="NAMES", help="What each column holds, such as time,,current,voltage.")
    ] = None,
    time_unit: Annotated[str | None, typer.Option(metavar="s|ms|us|ns", help="Overrides the header.")] = None,
    current_unit: Annotated[str | None, typer.Option(metavar="A|mA|uA", help="Overrides the header.")] = None,
    voltage_unit: Annotated[str | None, typer.Option(metavar="V|mV|uV", help="Overrides the header.")] = None,
    power_unit: Annotated[str | None, typer.Option(metavar="W|mW|uW", help="Overrides the header.")] = None,
    voltage: Annotated[float | None, typer.Option(metavar="VOLTS", help="For a trace of current alone.")] = None,
    rate: Annotated[float | None, typer.Option(metavar="HZ", help="Samples a second, in place of time stamps.")] = None,
    invert: Annotated[bool, typer.Option("--invert", help="The meter counts discharge as negative.")] = False,
) -> None:
    """Read a power trace from another tool, align its markers, and give each window's energy."""
    if offset is not None and (markers is None or not math.isfinite(offset)):
        raise InputError("--offset takes a number of seconds, and needs --markers to place.")
    if voltage is not None and not 0.5 <= voltage <= 60:
        raise InputError(f"--voltage {voltage:g} is not between 0.5 and 60. Give it in volts, such as 4.2.")
    if rate is not None and not 1e-3 <= rate <= 1e7:
        raise InputError(f"--rate {rate:g} is not a sample rate. Give it in hertz, such as 5000.")

    from cryptoenergy.console import notice
    from cryptoenergy.reports.imported import as_text, gaps
    from cryptoenergy.traces.files.recording import Hints
    from cryptoenergy.traces.files.survey import survey
    from cryptoenergy.traces.files.units import units_given

    units = units_given({"time": time_unit, "current": current_unit, "voltage": voltage_unit, "power": power_unit})
    quantities = tuple(name.strip().lower() for name in columns.split(",")) if columns else ()
    found = survey(trace, Hints(units, quantities, voltage, rate, invert), markers, offset)
    figures = found.figures() | {"run": None}
    for note in (*found.recording.notes, *gaps(figures)):
        notice(note)
    if found.recording.has_power and any(window.label for window in found.windows):
        from cryptoenergy.results.importing import save_run

        figures["run"] = str(save_run(found, trace.stem, results).path)
        notice(f"Saved as a run, for compare and report: {figures['run']}")
    elif markers:
        notice("No run is saved. One needs power, and a label column in the markers.")
    print(json.dumps(figures, indent=1, allow_nan=False) if output_format is TableOrJson.JSON else as_text(figures))
