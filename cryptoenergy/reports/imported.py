"""What `import` found in a trace, as text."""

from collections import Counter
from typing import Any

from cryptoenergy.reports.tables import Table
from cryptoenergy.reports.terminal import layout
from cryptoenergy.reports.units import duration, energy, number

_MOST_WINDOWS_SHOWN = 20


def gaps(figures: dict[str, Any]) -> list[str]:
    reasons = Counter(window["excluded"] for window in figures["windows"] if window["excluded"])
    notes = [f"{count} of {len(figures['windows'])} windows are excluded: {why}." for why, count in reasons.items()]
    if figures["lost_s"]:
        notes.append(f"{figures['lost_s']:.3g} s of the trace were not recorded. Its means and energy leave them out.")
    return notes


def as_text(figures: dict[str, Any]) -> str:
    facts = {"samples": str(figures["samples"]), "duration": duration(figures["duration_s"])}
    if figures["mean_current_a"] is not None:
        facts["mean current"] = f"{number(figures['mean_current_a'] * 1000, 4)} mA"
    if figures["mean_power_w"] is not None:
        facts["mean power"] = f"{number(figures['mean_power_w'] * 1000, 4)} mW"
        facts["energy"] = f"{energy(figures['energy_j'])}, measured"
    if figures["windows"]:
        doubt = "as given" if figures["uncertainty_s"] is None else f"to within {duration(figures['uncertainty_s'])}"
        facts["clock offset"] = f"{figures['offset_s']:.4f} s, {doubt}"
        facts["clock drift"] = f"{figures['drift_ppm']:.1f} ppm" if figures["drift_fitted"] else "not fitted"
    text = "\n".join(f"{name:14}{value}" for name, value in facts.items())
    return f"{text}\n\n{_window_table(figures['windows'])}" if figures["windows"] else text


def _window_table(windows: list[dict[str, Any]]) -> str:
    rows = [
        [
            *(window["label"] or "", f"{window['start_s']:.4f}", duration(window["end_s"] - window["start_s"])),
            *(energy(window["energy_j"]), energy(window["net_energy_j"]), window["excluded"] or ""),
        ]
        for window in windows[:_MOST_WINDOWS_SHOWN]
    ]
    more = [f"--format json lists all {len(windows)} windows."] if len(windows) > len(rows) else []
    header = ["label", "start (s)", "length", "energy", "net of idle", "excluded"]
    return layout(Table("Windows", header, "lrrrrl", rows, more))
