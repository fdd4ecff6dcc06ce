"""One round: processes are run until every cell has a window that counts, or a reason why not."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from cryptoenergy.errors import DeviceError, TransientError
from cryptoenergy.meters.meter import Meter
from cryptoenergy.meters.pricing import OUTLIER, UNALIGNED, price_part
from cryptoenergy.results.folder import Run, WindowRow, set_aside
from cryptoenergy.results.journal import CRASHED, Journal, read_journal
from cryptoenergy.running.bench import ATTEMPTS, NEVER_BEGINS, retried
from cryptoenergy.running.progress import Progress
from cryptoenergy.running.schedule import Schedule
from cryptoenergy.studies.plan import REFERENCE, Plan
from cryptoenergy.targets.target import Target

_PLAUSIBLE_W = (0.005, 30.0)
_FAILED_ROUNDS = 2
_MAX_EMPTY_PROCESSES = 8


@dataclass
class Rounds:
    run: Run
    schedule: Schedule
    target: Target
    meter: Meter
    progress: Progress
    stop: Event

    def measure(self, number: int) -> None:
        set_aside(self.run.round_path(number))
        hopeless = self._hopeless(number)
        rows = [WindowRow(cell, "", excluded=reason) for cell, reason in hopeless.items()]
        pending = [cell for cell in self.schedule.order(number) if cell not in hopeless]
        attempts: Counter[int] = Counter()
        part = empty = 0
        while pending:
            part += 1
            cells = pending if self.target.shares_process else pending[:1]
            self.progress.working(number, 1 - len(pending) / len(self.schedule.cells), self._describe(cells))
            new = self._process(cells, number, part)
            empty = 0 if new else empty + 1
            if empty == _MAX_EMPTY_PROCESSES:
                raise DeviceError(NEVER_BEGINS)
            attempts.update(row.cell for row in new)
            settled = {row.cell for row in new if not _worth_repeating(row) or attempts[row.cell] == ATTEMPTS}
            pending = [cell for cell in pending if cell not in settled]
            rows += new
        _require_a_window(rows)
        self.run.finish_round(number, rows)
        self.progress.finished(number)

    def _process(self, cells: Sequence[int], number: int, part: int) -> list[WindowRow]:
        folder = self.run.round_path(number) / f"{part:03}"
        plan = self.schedule.plan(cells, number, part)
        journal = retried(lambda: self._record(plan, folder))
        self.schedule.learn(journal)
        rows = price_part(self.run, folder, journal)
        if self.run.record.meter.kind == "measured":
            _require_plausible(rows, self.run.record.meter.name)
        return rows

    def _record(self, plan: Plan, folder: Path) -> Journal:
        if self.stop.is_set():
            raise KeyboardInterrupt
        folder.mkdir(parents=True)
        try:
            self.target.run(plan, folder, self.meter.record(folder, plan))
        except TransientError:
            set_aside(folder)
            raise
        return read_journal(folder)

    def _hopeless(self, number: int) -> dict[int, str]:
        """Cells that failed outright in the last rounds. One that hangs would cost its time-out in every round."""
        if number <= _FAILED_ROUNDS:
            return {}
        outcomes = [{row.cell: row for row in self.run.windows(number - back)} for back in range(1, _FAILED_ROUNDS + 1)]
        return {
            cell: row.excluded
            for cell, row in outcomes[0].items()
            if row.excluded and cell != REFERENCE and not any(outcome[cell].operations for outcome in outcomes)
        }

    def _describe(self, cells: Sequence[int]) -> str:
        if len(cells) > 1:
            return f"{len(cells)} bursts"
        return "the reference workload" if cells[0] == REFERENCE else str(self.run.record.cells[cells[0]].cell)


def _worth_repeating(row: WindowRow) -> bool:
    if row.excluded in (None, OUTLIER):
        return False
    return row.operations > 0 or str(row.excluded).startswith(CRASHED)


def _require_a_window(rows: Sequence[WindowRow]) -> None:
    """A round in which even the reference never counts shows a fault of the set-up, and not of any cell."""
    if all(row.excluded for row in rows):
        last = rows[-1]
        cause = last.details["cause"] if last.excluded == UNALIGNED else f"{last.excluded}."
        raise DeviceError(f"No window of this round could be used, in {ATTEMPTS} tries: {cause}")


def _require_plausible(rows: Sequence[WindowRow], meter: str) -> None:
    for row in rows:
        if not row.excluded and row.gross_energy_j is not None:
            power_w = row.gross_energy_j / row.duration_s
            if not _PLAUSIBLE_W[0] <= power_w <= _PLAUSIBLE_W[1]:
                raise DeviceError(
                    f"The {meter} meter read {power_w:.3g} W from a busy phone, which cannot be right. "
                    "Check the set-up with: cryptoenergy doctor"
                )
