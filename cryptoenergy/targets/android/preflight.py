"""Conditions that would spoil the figures. Each has a name, by which it can be waived."""

from collections.abc import Iterable
from dataclasses import dataclass

from cryptoenergy.errors import DeviceError, InputError
from cryptoenergy.studies.options import split
from cryptoenergy.targets.android.status import Status

WAIVABLE = ("emulator", "hot", "low-battery", "battery-saver", "battery-frozen", "screen-on")

HOT_C = 40.0
LOW_PERCENT = 25


@dataclass(frozen=True)
class Problem:
    name: str
    symptom: str
    fix: str


class PreflightError(DeviceError):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__(
            "\n".join(f"[{p.name}] {p.symptom} {p.fix} Or accept it: --waive {p.name}" for p in self.problems)
        )


def waivers(names: Iterable[str]) -> frozenset[str]:
    waived = frozenset(split([name.lower() for name in names]))
    if unknown := sorted(waived - set(WAIVABLE)):
        raise InputError(f"There is no check named {unknown[0]}. These can be waived: {', '.join(WAIVABLE)}.")
    return waived


def find_problems(status: Status, *, emulator: bool) -> list[Problem]:
    found = []
    if emulator:
        found.append(Problem("emulator", "This is an emulator, whose figures say nothing of a phone.", "Use a phone."))
    if (status.temperature_c or 0) >= HOT_C:
        symptom = f"The phone is hot: its battery is at {status.temperature_c:.1f} °C."
        found.append(Problem("hot", symptom, f"Let it cool below {HOT_C:.0f} °C."))
    elif status.thermal_status > 0:
        symptom = f"The phone is hot: Android throttles it (thermal status {status.thermal_status})."
        found.append(Problem("hot", symptom, "Let it cool."))
    if status.percent is not None and status.percent < LOW_PERCENT:
        symptom = f"The battery is low, at {status.percent:.0f}%, where phones slow their cores."
        found.append(Problem("low-battery", symptom, f"Charge it to {LOW_PERCENT}% or more."))
    if status.battery_saver:
        found.append(Problem("battery-saver", "Battery Saver is on, and it slows the cores.", "Turn it off."))
    if status.battery_frozen:
        symptom = "The battery's reported state is frozen, so charging and heat cannot be seen."
        found.append(Problem("battery-frozen", symptom, "Run `adb shell dumpsys battery reset`."))
    if status.screen_on:
        symptom = "The screen stays on, and its power would hide the work's."
        found.append(Problem("screen-on", symptom, "Turn it off with the power button."))
    return found
