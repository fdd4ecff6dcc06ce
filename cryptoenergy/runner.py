"""Runs a study: the one place that knows a target, a meter and a run folder together."""

import secrets
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from threading import Event
from typing import Any

from filelock import FileLock, Timeout

from cryptoenergy.console import notice
from cryptoenergy.errors import DeviceError
from cryptoenergy.meters.meter import Meter
from cryptoenergy.paths import data_dir, name_for
from cryptoenergy.results.folder import Run, create_run
from cryptoenergy.results.record import CellRecord, RunRecord
from cryptoenergy.running import resuming
from cryptoenergy.running.bench import Bench, set_up
from cryptoenergy.running.checking import check_cells, probe_defaults, require_available, warn_of_unequal_work
from cryptoenergy.running.progress import Progress, rough_duration
from cryptoenergy.running.rounds import Rounds
from cryptoenergy.running.schedule import Schedule
from cryptoenergy.studies.plan import Timing
from cryptoenergy.studies.study import Study
from cryptoenergy.targets.target import Target

_MAX_JIT_LEAD_IN_S = 3.0


@dataclass(frozen=True)
class Preview:
    cells: list[CellRecord]
    estimated_s: float


def burst_timing(target: Target, meter: Meter, window_s: float | None = None, lead_in_s: float | None = None) -> Timing:
    """What the meter and the target need between them, unless the user gives a length."""
    timing = replace(meter.timing, window_s=window_s or meter.timing.window_s)
    if lead_in_s is not None:
        return replace(timing, lead_in_s=lead_in_s)
    jit_s = 0.0 if target.shares_process else _MAX_JIT_LEAD_IN_S
    return replace(timing, lead_in_s=max(timing.lead_in_s, target.lead_in_s), max_lead_in_s=jit_s)


def preview_study(study: Study, target: Target, timing: Timing) -> Preview:
    """Try each cell once, and time none."""
    with tempfile.TemporaryDirectory() as scratch:
        bench = set_up(study, target.device.kind, Path(scratch))
        target.prepare(list(bench.providers.values()))
        cells = check_cells(study, target, bench)
    round_s = Schedule(study, cells, timing, bench, seed=0).round_s(shares_process=target.shares_process)
    return Preview(cells, study.rounds * round_s)


def run_study(
    study: Study,
    target: Target,
    meter: Meter,
    results: Path,
    *,
    seed: int | None = None,
    model: Meter | None = None,
    timing: Timing | None = None,
    resume: bool = False,
    circumstances: Mapping[str, Any] | None = None,
    stop: Event | None = None,
) -> Run:
    """Measure every round into a new folder under `results`, or with `resume` the rounds that a stored run lacks."""
    with tempfile.TemporaryDirectory() as scratch:
        bench = set_up(study, target.device.kind, Path(scratch))
        known = {"cryptoenergy": version("cryptoenergy"), **resuming.identity(study, bench), **(circumstances or {})}
        known |= target.prepare(list(bench.providers.values()))
        run = resuming.run_to_resume(results, target.device, study) if resume else None
        if run:
            resuming.require_unchanged(run, known, target.device, meter.info, seed)
        else:
            cells = check_cells(study, target, bench)
            require_available(cells)
            warn_of_unequal_work(cells)
            record = RunRecord(
                study.name,
                datetime.now(UTC).isoformat(timespec="milliseconds"),
                secrets.randbits(32) if seed is None else seed,
                study.rounds,
                target.device,
                meter.info,
                tuple(cells),
                model=model.info if model else None,
                timing=timing or burst_timing(target, meter),
                outlier_factor=study.outlier_factor,
                until_battery_percent=study.until_battery_percent,
                circumstances=known | ({"defaults": probe_defaults(target, bench)} if study.probe_defaults else {}),
            )
            run = create_run(results, record)
        try:
            with FileLock(data_dir("locks") / name_for(str(run.path.resolve())), timeout=0):
                _measure(run, study, bench, target, meter, stop or Event())
        except Timeout as error:
            raise DeviceError(f"Another process is still writing {run.path}. Wait for it, or stop it.") from error
    return run


def _measure(run: Run, study: Study, bench: Bench, target: Target, meter: Meter, stop: Event) -> None:
    record = run.record
    schedule = Schedule(study, record.cells, record.timing, bench, record.seed)
    left = sorted(set(range(1, record.rounds + 1)) - set(run.finished_rounds()))
    if not left:
        notice(f"{run.path} is already finished.")
        return
    round_s = schedule.round_s(shares_process=target.shares_process)
    prefix = f"{record.device.serial}: " if record.device.serial else ""
    length = f"about {rough_duration(len(left) * round_s)}"
    if record.until_battery_percent is not None:
        length = f"until the battery is at {record.until_battery_percent}%"
    notice(f"{prefix}Meter: {record.meter.name} ({record.meter.kind}). {record.meter.reason}")
    notice(f"{prefix}Cells: {len(schedule.cells) - 1}. Rounds: {len(left)}. Time: {length}. Folder: {run.path}")
    progress = Progress(prefix, record.rounds, len(left), round_s)
    rounds = Rounds(run, schedule, target, meter, progress, stop)
    with progress.shown():
        for number in left:
            rounds.measure(number)
