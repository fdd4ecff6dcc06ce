"""Android's power_profile.xml in its four generations, with the slips that vendors make in it."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

from cryptoenergy.meters.profiles.entries import Entries, read_entries
from cryptoenergy.meters.profiles.profile import Cluster, Profile, ProfileError

BATTERY_VOLTS = 3.85
"""A profile gives currents at the battery and no voltage, so a lithium cell's nominal one is assumed."""
MAX_KHZ = 6_000_000
MIN_KHZ = 10_000
TOP_STEP_MA = (5, 5000)
MAX_CORES = 64

Values = Mapping[str, Sequence[float]]


def read_vendor_profile(data: bytes, name: str, origin: str) -> Profile:
    """The newest generation that the file holds in usable form."""
    entries = read_entries(data)
    faults = []
    for generation in (_by_policy, _by_core, _by_cluster, _single):
        notes: list[str] = []
        try:
            clusters, active_ma = generation(entries, notes)
            if clusters:
                _refuse_placeholder(clusters)
                origin = f"{origin}, at an assumed {BATTERY_VOLTS} V"
                return Profile(name, origin, tuple(clusters), _watts(active_ma), tuple(dict.fromkeys(notes)))
        except ProfileError as fault:
            faults.append(fault)
    raise faults[0] if faults else ProfileError("it has no table of CPU currents")


def _by_policy(entries: Entries, notes: list[str]) -> tuple[list[Cluster], float]:
    """Generation 4, from Android 15. A policy is named for its first core, and its steps are the kernel's."""
    values = dict(entries)
    found = (re.fullmatch(r"cpu\.scaling_step_power\.policy(\d{1,3})", key) for key in values)
    clusters = []
    for core, key in sorted((int(match[1]), match[0]) for match in found if match):
        watts = tuple(map(_watts, _currents(key, values[key], notes)))
        cluster_ma = _constant(values, f"cpu.scaling_policy_power.policy{core}")
        clusters.append(Cluster((), watts, core, cluster_w=_watts(cluster_ma)))
    return clusters, _constant(values, "cpu.active") if clusters else 0


def _by_core(entries: Entries, notes: list[str]) -> tuple[list[Cluster], float]:
    """Generation 3, from Android 9."""
    clusters = _clusters(entries, "cpu.core_speeds", "cpu.core_power", notes)
    return clusters, _constant(dict(entries), "cpu.active") if clusters else 0


def _by_cluster(entries: Entries, notes: list[str]) -> tuple[list[Cluster], float]:
    """Generation 2, from Android 6. Its currents include the cluster's own."""
    return [replace(cluster, cluster_w=0.0) for cluster in _clusters(entries, "cpu.speeds", "cpu.active", notes)], 0


def _single(entries: Entries, notes: list[str]) -> tuple[list[Cluster], float]:
    """Generation 1: one table for every core."""
    values = dict(entries)
    return [_cluster(values, "cpu.speeds", "cpu.active", notes)] if "cpu.speeds" in values else [], 0


def _clusters(entries: Entries, speeds: str, currents: str, notes: list[str]) -> list[Cluster]:
    values = dict(entries)
    if f"{currents}.cluster0" not in values:
        return []
    counts = values.get("cpu.clusters.cores", [])
    tabled = {key for key in values if key.startswith(f"{currents}.cluster")}
    if not counts and len(tabled) == 1:
        return [_cluster(values, f"{speeds}.cluster0", f"{currents}.cluster0", notes)]
    if not counts or not all(count in range(1, MAX_CORES) for count in counts):
        raise ProfileError("cpu.clusters.cores does not give each cluster's count of cores")
    first_cores = list(accumulate(map(int, counts[:-1]), initial=0))
    # Some vendors number a cluster by its first core, as the kernel does.
    numbers = first_cores if tabled == {f"{currents}.cluster{core}" for core in first_cores} else range(len(counts))
    for prefix in (speeds, currents):
        keys = [f"{prefix}.cluster{number}" for number in numbers]
        tables = [table for key, table in entries if key in keys]
        if len(tables) == len(keys) and not all(key in values for key in keys):
            values |= dict(zip(keys, tables, strict=True))
            notes.append(f"One {prefix} key is repeated and another missing, so the tables are taken in order.")
    return [
        replace(
            _cluster(values, f"{speeds}.cluster{number}", f"{currents}.cluster{number}", notes),
            first_core=first_core,
            cores=int(count),
            cluster_w=_watts(_constant(values, f"cpu.cluster_power.cluster{number}")),
        )
        for number, first_core, count in zip(numbers, first_cores, counts, strict=True)
    ]


def _cluster(values: Values, speeds: str, currents: str, notes: list[str]) -> Cluster:
    khz, milliamps = list(values.get(speeds, [])), list(values.get(currents, []))
    if len(khz) != len(milliamps) or not khz:
        raise ProfileError(f"{speeds} has {len(khz)} frequencies, and {currents} has {len(milliamps)} currents")
    if khz[0] > khz[-1]:
        khz, milliamps = khz[::-1], milliamps[::-1]
    milliamps = _currents(currents, milliamps, notes)
    for index in range(1, len(khz) - 1):
        lower, step, higher = khz[index - 1 : index + 2]
        for meant in (step / 10, step * 10):
            if lower < meant < higher and not lower < step < higher:
                khz[index] = meant
                notes.append(f"{speeds} has {step:.0f} kHz, which is read as {meant:.0f}.")
    if not all(MIN_KHZ <= step <= MAX_KHZ for step in khz):
        raise ProfileError(f"{speeds} has a value that is no CPU frequency in kHz")
    steps = dict(sorted(zip(map(round, khz), map(_watts, milliamps), strict=True)))
    return Cluster(tuple(steps), tuple(steps.values()))


def _currents(key: str, milliamps: Sequence[float], notes: list[str]) -> list[float]:
    """The currents for ascending frequencies."""
    if not milliamps or not all(0 <= current < math.inf for current in milliamps):
        raise ProfileError(f"{key} has a value that is no current in mA")
    if len(milliamps) == 1 and milliamps[0] < TOP_STEP_MA[0]:
        raise ProfileError(f"it is Android's placeholder, with a single step of {milliamps[0]:g} mA")
    if not TOP_STEP_MA[0] <= max(milliamps) <= TOP_STEP_MA[1]:
        raise ProfileError(f"{key} peaks at {max(milliamps):g} mA, which no busy core draws")
    if milliamps[0] > milliamps[-1]:
        notes.append(f"{key} falls as the frequency rises, so it is read in reverse.")
        return list(milliamps[::-1])
    return list(milliamps)


def _constant(values: Values, key: str) -> float:
    """A current that a profile may leave out or empty. A leftover table from generation 1 is no constant."""
    table = values.get(key, [])
    if len(table) != 1:
        return 0
    if not 0 <= table[0] <= TOP_STEP_MA[1]:
        raise ProfileError(f"{key} is no current in mA")
    return table[0]


def _refuse_placeholder(clusters: Sequence[Cluster]) -> None:
    # Vendors edit the placeholder's 0.1 mA, so its shape is what gives it away.
    distinct = len({watts for cluster in clusters for watts in cluster.watts})
    if distinct <= max(2, len(clusters)):
        raise ProfileError("it is a placeholder, whose current does not change with frequency")


def _watts(milliamps: float) -> float:
    return round(milliamps / 1000 * BATTERY_VOLTS, 9)
