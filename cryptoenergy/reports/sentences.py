"""Comparisons and their circumstances in plain words."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import pandas as pd

from cryptoenergy.reports import units
from cryptoenergy.stats.comparison import Comparison
from cryptoenergy.stats.groups import CELL_FIELDS, Group
from cryptoenergy.stats.pairing import differences
from cryptoenergy.stats.ranks import ALPHA
from cryptoenergy.studies.cell import SOFTWARE, Cell

MOST_SENTENCES = 12
_STAMPED = re.compile(r"(?P<time>\d{8}-\d{6})-(?P<study>.*)")


def verdict(comparison: Comparison) -> str:
    """Such as `SC uses 23% less energy than BC (19 to 27%; p = 0.0002, n = 10; modelled)`."""
    a, b = sides(comparison)
    if comparison.verdict in ("lower", "higher"):
        claim, spread = _difference(comparison, a, b)
    elif comparison.verdict == "equivalent":
        claim = f"{b} and {a} are equivalent in {comparison.metric}, within {comparison.margin * 100:g}%"
        spread = interval(comparison)
    else:
        claim = f"{b} against {a} is inconclusive in {comparison.metric}"
        spread = ", ".join(filter(None, [change(comparison.ratio), interval(comparison)]))
    p = units.p_value(comparison.p_adjusted)
    evidence = f"p {'< ' + p[1:] if p.startswith('<') else '= ' + p}, n = {counts(comparison)}"
    relative = comparison.reference and change(comparison.reference.ratio)
    runs = f"separate runs, {relative} net of drift" if relative else "separate runs" * comparison.drift_prone
    sentence = f"{claim} ({'; '.join(filter(None, [spread, evidence, runs, comparison.energy_kind]))})"
    return ": ".join(filter(None, [sentence, outlook(comparison)]))


def finding(comparison: Comparison) -> str:
    """The verdict as a sentence that stands alone: with what was measured, and the joint run that would settle it."""
    sentence = ": ".join(filter(None, [context(comparison), verdict(comparison)])) + "."
    return (
        f"{sentence} Measure them together: {comparison.command}"
        if comparison.command and comparison.drift_prone
        else sentence
    )


def findings(comparisons: Sequence[Comparison]) -> list[str]:
    """A sentence for each pair, on energy where it has any. Of many, the largest differences and a tally."""
    pairs: dict[object, Comparison] = {}
    for each in comparisons:
        key = (each.factor, each.cell_a, each.cell_b, each.run_a, each.run_b) if each.cell_a else id(each)
        if each.metric == "energy" or key not in pairs:
            pairs[key] = each
    shown, tally = list(pairs.values()), []
    if len(shown) > MOST_SENTENCES:
        count = Counter(each.verdict for each in shown)
        tally = [
            f"Of {len(shown)} pairs, {count['lower'] + count['higher']} differ, {count['equivalent']} are equivalent "
            f"and {count['inconclusive']} are inconclusive."
        ]
        differing = [each for each in shown if each.verdict in ("lower", "higher")]
        # A change of provider is the one that an app can make with no change to its data.
        differing.sort(key=lambda each: (each.factor != "provider", min(each.ratio or 1, 1 / (each.ratio or 1))))
        shown = differing[: MOST_SENTENCES // 2]
    return [*map(finding, shown), *tally]


def cost(group: Group) -> str:
    """For a cell with nothing to be set against."""
    time = f"takes {units.duration(group.median('time'))}"
    energy = group.median("energy")
    uses = "" if energy is None else f"uses {units.energy(energy)} ({group.energy_kind}) and "
    return f"{describe(group.cell)} {uses}{time} per operation."


def outlook(comparison: Comparison) -> str:
    """Why a verdict is inconclusive, and the rounds that it would take."""
    unit = "rounds" if comparison.cell_a else "samples a side"
    rounds = f"about {comparison.rounds_needed} {unit} should settle it" if comparison.rounds_needed else ""
    return "; ".join(filter(None, [comparison.reason, rounds]))


def sides(comparison: Comparison) -> tuple[str, str]:
    """Names for a and b, with all that sets them apart."""
    a, b = comparison.cell_a, comparison.cell_b
    if a is not None and a == b:
        return _run_labels(str(comparison.a), str(comparison.b))
    if a is None or b is None:
        # A bare number does not read as a name.
        prefix = "" if isinstance(comparison.a, str) else f"{comparison.factor}="
        return f"{prefix}{comparison.a}", f"{prefix}{comparison.b}"
    names = differences(a, b)
    return describe(a, names, "software"), describe(b, names, "software")


def context(comparison: Comparison) -> str:
    """What a and b have in common, such as `AES/GCM/NoPadding 128-bit encrypt 100 B`."""
    a, b = comparison.cell_a, comparison.cell_b
    if a is None or b is None:
        return comparison.within
    differing = differences(a, b)
    return describe(a, [name for name in CELL_FIELDS if name not in differing])


def describe(cell: Cell, names: Iterable[str] = CELL_FIELDS, software: str = "") -> str:
    """These fields of a cell. The usual key store is called `software`, which by default leaves it out."""
    words = {
        "provider": cell.provider,
        "algorithm": cell.algorithm,
        "key_bits": f"{cell.key_bits}-bit" if cell.key_bits else "",
        "operation": cell.operation,
        "size_bytes": "" if cell.size_bytes is None else units.size(cell.size_bytes),
        "key_store": software if cell.key_store == SOFTWARE else cell.key_store,
    }
    chosen = set(names)
    return " ".join(word for name, word in words.items() if word and name in chosen)


def counts(comparison: Comparison) -> str:
    return str(comparison.n_a) if comparison.n_a == comparison.n_b else f"{comparison.n_a} and {comparison.n_b}"


def change(ratio: float | None) -> str:
    """A ratio as `-23%`, or from twofold as `×2.40`. Empty where it is unbounded."""
    if ratio is None:
        return ""
    if not 0.1 < ratio < 2:
        return f"×{units.number(ratio)}"
    return f"{ratio - 1:+.1%}" if abs(ratio - 1) < 0.0995 else f"{ratio - 1:+.0%}"


def interval(comparison: Comparison) -> str:
    """Empty where there is no 95% interval."""
    ends = _ends(comparison)
    return f"{change(ends[0])} to {change(ends[1])}" if ends else ""


def provenance(samples: pd.DataFrame) -> list[str]:
    """What the figures describe and where the energy comes from, for each device and meter in the samples."""
    lines = []
    setups = samples[["target", "device", "meter", "energy_kind", "meter_basis"]].drop_duplicates()
    for target, device, meter, kind, basis in setups.itertuples(index=False):
        where = f"this computer ({device}), not a phone" if target == "host" else device
        if kind == "modelled":
            source = f"modelled from CPU time{f' with the {basis} profile' if basis else ''}, not measured"
        else:
            source = "measured, from an imported trace" if target == "imported" else f"measured by the {meter} meter"
        lines.append(f"These figures describe {where}. Energy is {source}.")
    return lines


def listed(words: Sequence[str], most: int = 4) -> str:
    """Such as `a, b and c`, or `a, b, c, d and 3 more`."""
    shown = [*words[:most], f"{len(words) - most} more"] if len(words) > most else list(words)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def _run_labels(a: str, b: str) -> tuple[str, str]:
    """Two runs of one study go by their times alone."""
    stamp_a, stamp_b = (_STAMPED.fullmatch(name) for name in (a, b))
    if stamp_a and stamp_b and stamp_a["study"] == stamp_b["study"]:
        return f"run {stamp_a['time']}", f"run {stamp_b['time']}"
    return a, b


def _ends(comparison: Comparison) -> tuple[float, float] | None:
    low, high = comparison.ratio_low, comparison.ratio_high
    return (low, high) if low and high and comparison.confidence >= 1 - ALPHA else None


def _difference(comparison: Comparison, a: str, b: str) -> tuple[str, str]:
    ratio, ends, lower = comparison.ratio, _ends(comparison), comparison.verdict == "lower"
    spread = interval(comparison)
    if ratio and ratio >= 2:
        amount = f"{units.number(ratio, 2)} times"
        spread = " to ".join(units.number(end, 2) for end in ends or ())
        if comparison.cell_a is None:
            return f"{b} has {amount} the {comparison.metric} of {a}", spread
        verb = f"uses {amount} as much energy" if comparison.metric == "energy" else f"takes {amount} as long"
        return f"{b} {verb} as {a}", spread
    amount = f"{_share(ratio)}% " if ratio else ""
    if ends and (ends[1] < 1 if lower else ends[0] > 1):
        spread = " to ".join(_share(end) for end in (ends[::-1] if lower else ends)) + "%"
    if comparison.cell_a is None:
        return f"{b} has {amount}{comparison.verdict} {comparison.metric} than {a}", spread
    verb = "uses" if comparison.metric == "energy" else "takes"
    return f"{b} {verb} {amount}{'less' if lower else 'more'} {comparison.metric} than {a}", spread


def _share(ratio: float) -> str:
    # Two digits of what is left, so that a thousandfold saving does not read as 100%.
    return f"{100 - float(units.number(100 * ratio, 2)):g}" if ratio < 0.05 else units.percent(ratio - 1)[:-1]
