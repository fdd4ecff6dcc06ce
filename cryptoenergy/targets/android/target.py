"""An Android phone as the place where the work runs."""

import secrets
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from threading import Event
from typing import Any

from filelock import FileLock, Timeout

from cryptoenergy.console import notice
from cryptoenergy.errors import DeviceError, TransientError
from cryptoenergy.paths import data_dir, name_for
from cryptoenergy.providers.apk import build_apk
from cryptoenergy.providers.provider import Provider
from cryptoenergy.results.journal import JOURNAL_FILE, Journal, read_journal
from cryptoenergy.studies.plan import PLAN_FILE, Plan
from cryptoenergy.targets.android import app
from cryptoenergy.targets.android.changes import Changes
from cryptoenergy.targets.android.conditions import Conditions
from cryptoenergy.targets.android.connection import Connection
from cryptoenergy.targets.android.preflight import WAIVABLE, waivers
from cryptoenergy.targets.android.status import boot_id, describe

HANG_GRACE_S = 30.0
"""How long past its own time-outs a process may live."""
_CUT_NOTICED_S = 1.0
"""The phone's deadline counts from when it notices the USB cut."""
_CLOSING_PATIENCE_S = 10.0


class AndroidTarget:
    shares_process = True
    lead_in_s = 0.3

    def __init__(self, serial: str | None = None, *, waive: Iterable[str] = (), booting: bool = False) -> None:
        """`serial` may be `HOST:PORT`, or None for the only attached phone. One that is `booting` is awaited."""
        self._waived = waivers(waive)
        # Until the preflight, plans only find out what the phone can do, which needs no steady state.
        self._unchecked = frozenset(WAIVABLE)
        self._inputs: dict[str, str] = {}
        self._screen_wait_s = 0.0
        self._apk: Path | None = None
        self._apk_sha256 = ""
        self._closed = Event()
        with ExitStack() as stack:
            self.phone = Connection(serial, booting=booting)
            stack.callback(self.phone.disconnect)
            state = data_dir("phones") / name_for(self.phone.identity)
            stack.enter_context(_locked(state.with_suffix(".lock"), self.phone.serial))
            self._changes = Changes(self.phone, state.with_suffix(".json"))
            self._changes.undo()
            self._boot = boot_id(self.phone)
            self.device = describe(self.phone)
            self.api_level: int = self.device.details["api_level"]
            self.conditions = Conditions(self.phone, self.device, self._changes)
            self._held = stack.pop_all()

    def prepare(self, providers: Sequence[Provider]) -> Mapping[str, Any]:
        if (apk := build_apk(providers)) != self._apk:
            self._apk, self._apk_sha256 = apk, app.set_up(self.phone, self.api_level, apk, self._changes)
        return {"apk_sha256": self._apk_sha256}

    def preflight(self, *, under_monitor: bool) -> None:
        """Raise PreflightError for what would spoil the figures. From here on, each round is checked likewise."""
        # A monitor stands in for the battery, whose level then means nothing.
        self._unchecked = self._waived | ({"low-battery"} if under_monitor else set())
        self.conditions.require(self._unchecked, cool=False)

    def run(self, plan: Plan, part: Path, recording: AbstractContextManager[object]) -> None:
        measuring = plan.mode == "measure"
        cut = measuring and plan.timing.await_usb_cut
        if (boot := boot_id(self.phone)) != self._boot:
            # No app starts until its storage is unlocked, which is some time after the boot or needs the user.
            self.phone.awaited(lambda: app.identify(self.phone), "the app")
            self._boot = boot
        app.stop(self.phone)
        if measuring:
            draining = set() if plan.until_battery_percent is None else {"low-battery"}
            self.conditions.require(self._unchecked | draining, cool=True)
        if cut:
            self.conditions.keep_dark_when_unplugged()
        token = secrets.token_hex(8)
        staged = {name: self._stage_input(path) for name, path in plan.files.items()}
        (part / PLAN_FILE).write_bytes(plan.encode(staged))
        remote_plan = app.stage(self.phone, part / PLAN_FILE, PLAN_FILE)
        self._wait(0)
        if cut:
            pid, started = app.start(self.phone, token, remote_plan), time.monotonic()
            self.phone.disconnect()
            with recording:
                self._wait(plan.deadline_s + _CUT_NOTICED_S + self._screen_wait_s)
            self._await_end(plan, pid, started)
        else:
            with recording:
                pid, started = app.start(self.phone, token, remote_plan), time.monotonic()
                # adb traffic costs energy, so none is sent while the engine should be working.
                self._wait(_likely_s(plan) if measuring else plan.expected_s)
                self._await_end(plan, pid, started)
        app.collect(self.phone, token, part / JOURNAL_FILE)
        self._review(plan, read_journal(part))

    def close(self) -> None:
        self._closed.set()
        with self._held:
            self.phone.patience_s = min(self.phone.patience_s, _CLOSING_PATIENCE_S)
            try:
                self._changes.undo()
            except DeviceError:
                notice(f"{self.phone.serial} is out of reach. Its settings are put back when it is next used.")

    def _wait(self, duration_s: float) -> None:
        """Another thread may close the target. The engine that this stops must not pass for one that crashed."""
        if self._closed.wait(duration_s):
            raise DeviceError(f"The run on {self.phone.serial} was stopped.")

    def _stage_input(self, path: Path) -> str:
        """Inputs can be large, so each is pushed once. A reboot may lose what was written just before it."""
        facts = path.stat()
        name = f"input-{name_for(str(path.resolve()))}"
        version = f"{name} {facts.st_size} {facts.st_mtime_ns} {self._boot}"
        if version not in self._inputs:
            self._inputs[version] = app.stage(self.phone, path, name)
        return self._inputs[version]

    def _await_end(self, plan: Plan, pid: int, started: float) -> None:
        timeouts_s = [task.timeout_s for task in plan.tasks]
        # Only a measuring engine obeys the deadline.
        limit_s = plan.deadline_s + (max(timeouts_s, default=0) if plan.mode == "measure" else sum(timeouts_s))
        while app.is_running(self.phone, pid):
            elapsed_s = time.monotonic() - started
            if elapsed_s > limit_s + HANG_GRACE_S:
                app.stop(self.phone)
                break
            self._wait(min(0.1 + elapsed_s / 20, 60))
        self._wait(0)
        if boot_id(self.phone) != self._boot:
            # The journal would blame the cell that was running.
            raise TransientError(f"{self.phone.serial} restarted during a round. Check its battery or power supply.")

    def _review(self, plan: Plan, journal: Journal) -> None:
        """Raise for a process that measured nothing of use."""
        if aborted := journal.of("aborted"):
            raise DeviceError(
                f"USB was not cut: {aborted[0]['reason']}. Lead the phone's only cable through the monitor's USB ports."
            )
        waited_s = sum(event["duration_s"] for event in journal.of("screen_wait"))
        if waited_s > self._screen_wait_s:
            self._screen_wait_s = waited_s + 2
            raise TransientError(f"The screen of {self.phone.serial} lit up when USB was cut, which delayed the round.")


def _likely_s(plan: Plan) -> float:
    """The least time, and what slow cells are known to add to it."""
    least_s = plan.timing.lead_in_s + plan.timing.window_s
    return min(plan.expected_s + sum(max(0, task.expected_s - least_s) for task in plan.tasks), plan.deadline_s)


def _locked(path: Path, serial: str) -> AbstractContextManager[object]:
    try:
        return FileLock(path, thread_local=False).acquire(blocking=False)
    except Timeout as error:
        raise DeviceError(f"{serial} is in use by another run. Wait for it, or choose another phone.") from error
