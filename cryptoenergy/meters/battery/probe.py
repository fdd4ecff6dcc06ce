"""Learns a phone's gauge from a load pulse, once for each build."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter, ValidationError

from cryptoenergy.console import notice
from cryptoenergy.meters.battery.gauge import Gauge, identify, polls_of, update_period_s
from cryptoenergy.meters.pulse import pulse_plan
from cryptoenergy.meters.validity import InvalidMeterError, require_phone
from cryptoenergy.paths import data_dir, name_for, write_atomically
from cryptoenergy.results.journal import Journal
from cryptoenergy.results.record import Device
from cryptoenergy.running.bench import run_plan
from cryptoenergy.studies.plan import Timing
from cryptoenergy.targets.android.status import read_status
from cryptoenergy.targets.target import Target

ATTEMPTS = 3
GLANCE_S = 0.05
FIRST_PHASE_S = 5.0
LONGEST_PHASE_S = 120.0
"""Enough for the gauges that update every 30 s."""
POLLS_PER_PHASE = 100
ALL_THE_SAME = "To measure with it all the same: --meter battery"
OVER_WIFI = "To go over Wi-Fi, run adb tcpip 5555 while it is on USB, unplug it, and add: --device PHONE_ADDRESS:5555"


@dataclass(frozen=True)
class Unresolved:
    """A gauge that was too slow for the last pulse."""

    period_s: float | None
    lag_s: float
    """A guess, which sizes the next pulse."""

    def __str__(self) -> str:
        return "takes several seconds or more to follow a load"


_KNOWN: TypeAdapter[Gauge | Unresolved] = TypeAdapter(Gauge | Unresolved)


def require_unplugged(target: Target) -> None:
    status = read_status(require_phone(target), target.device.details["api_level"])
    if status.battery_frozen:
        raise InvalidMeterError(
            "the battery's state is frozen by dumpsys, which hides a charger but does not stop it. "
            "Undo that: adb shell dumpsys battery reset"
        )
    if status.plugged:
        raise InvalidMeterError(f"the phone is on a charger, so the gauge does not show what it uses. {OVER_WIFI}")


def require_charge_for(target: Target, until_percent: int) -> None:
    """A rate needs two falls of the level, and the start of the run may take a third."""
    percent = read_status(require_phone(target), target.device.details["api_level"]).percent or 0
    if percent < until_percent + 3:
        raise InvalidMeterError(
            f"the battery is at {percent:.0f}%, too low for a discharge to {until_percent}%. Charge the phone first."
        )


def known_gauge(device: Device) -> Gauge | Unresolved | None:
    try:
        return _KNOWN.validate_json(_file(device).read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


def require_quick(gauge: Gauge | Unresolved, longest_lag_s: float) -> None:
    if gauge.lag_s > longest_lag_s:
        raise InvalidMeterError(f"the gauge {gauge}, so a run on it could take hours. {ALL_THE_SAME}")


def find_gauge(target: Target, longest_lag_s: float = math.inf) -> Gauge:
    """A gauge that lags by more than `longest_lag_s` is refused, without the long pulse that it would need."""
    known = known_gauge(target.device)
    phase_s = 0.0
    while True:
        if known:
            require_quick(known, longest_lag_s)
        if isinstance(known, Gauge):
            return known
        if phase_s >= LONGEST_PHASE_S:
            raise InvalidMeterError(f"the gauge does not settle within {LONGEST_PHASE_S:.0f} s of a change of load")
        phase_s = min(max(FIRST_PHASE_S, 2 * phase_s, 2 * known.lag_s if known else 0), LONGEST_PHASE_S)
        known = _pulse(target, phase_s)
        write_atomically(_file(target.device), _KNOWN.dump_json(known))


def _pulse(target: Target, phase_s: float) -> Gauge | Unresolved:
    # A phone with no gauge need not sit through the pulse.
    glance = polls_of(_journal(target, GLANCE_S))
    if glance.current.size and not np.nan_to_num(glance.current).any():
        raise InvalidMeterError("the gauge reports no current")
    notice(f"Testing the battery gauge with a load pulse, which takes {3 * phase_s:.0f} s.")
    journal = _journal(target, phase_s)
    polls = polls_of(journal)
    period_s = update_period_s(polls)
    if period_s is None or phase_s < 3 * period_s:
        return Unresolved(period_s, 2 * period_s if period_s else LONGEST_PHASE_S)
    start_s, end_s = journal.markers.bursts_s[0]
    gauge = identify(polls, (start_s, end_s), period_s)
    return gauge if phase_s >= 1.4 * gauge.lag_s else Unresolved(period_s, gauge.lag_s)


def _journal(target: Target, phase_s: float) -> Journal:
    timing = Timing(lead_in_s=0, gauge_poll_s=max(phase_s, FIRST_PHASE_S) / POLLS_PER_PHASE)
    for _ in range(ATTEMPTS):
        journal = run_plan(target, [], pulse_plan(timing, phase_s, phase_s))
        if journal.windows and journal.of("end"):
            return journal
    raise InvalidMeterError(f"the app stopped during each of {ATTEMPTS} load pulses")


def _file(device: Device) -> Path:
    return data_dir("gauges") / f"{name_for(device.fingerprint)}.json"
