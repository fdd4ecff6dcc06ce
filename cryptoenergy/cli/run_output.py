"""What `cryptoenergy run` prints at its end."""

import json
from collections.abc import Sequence

from cryptoenergy.cli.options import TableOrJson
from cryptoenergy.console import notice
from cryptoenergy.results.folder import Run
from cryptoenergy.runner import Preview
from cryptoenergy.running.outcome import failed_cells, remarks
from cryptoenergy.running.progress import rough_duration


def print_runs(runs: Sequence[Run], format_: TableOrJson) -> bool:
    """Returns whether cells failed."""
    # A dry run does without pandas, which is slow to import.
    from cryptoenergy.meters.battery.discharge import discharges
    from cryptoenergy.reports.formats import run_ending
    from cryptoenergy.results.samples import load_samples
    from cryptoenergy.stats.summary import summarise

    failures = [line for run in runs for line in failed_cells(run)]
    for line in [*(line for run in runs for line in remarks(run)), *failures]:
        notice(line)
    if format_ is TableOrJson.JSON:
        medians = summarise(load_samples(runs)).astype(object)
        cells = medians.where(medians.notna(), None).to_dict("records")
        print(json.dumps({"runs": [str(run.path) for run in runs], "cells": cells}, indent=1))
    else:
        for run in runs:
            if not (samples := load_samples([run])).empty:
                print(run_ending(samples))
            for discharge in discharges(run):
                print(discharge)
    return bool(failures)


def print_preview(preview: Preview, rounds: int, format_: TableOrJson) -> None:
    if format_ is TableOrJson.JSON:
        cells = [vars(c.cell) | {"available": not c.unavailable, "reason": c.unavailable} for c in preview.cells]
        print(json.dumps({"cells": cells, "estimated_s": round(preview.estimated_s, 1)}, indent=1))
        return
    for record in preview.cells:
        print(f"{record.cell}{f'  NA: {record.unavailable}' if record.unavailable else ''}")
    available = sum(not record.unavailable for record in preview.cells)
    time = rough_duration(preview.estimated_s)
    print(f"\n{available} of {len(preview.cells)} cells can run. {rounds} rounds will take about {time}.")
