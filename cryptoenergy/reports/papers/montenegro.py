"""Montenegro, Pinto and Fuentes (2017): its three questions, its medians and the providers' defaults."""

from collections.abc import Sequence
from itertools import combinations

from cryptoenergy.reports import sentences, units
from cryptoenergy.reports.page.blocks import Block, Entry, Findings, Marked, Paragraph, Table
from cryptoenergy.reports.page.evidence import Evidence
from cryptoenergy.reports.papers.claims import METHOD
from cryptoenergy.reports.papers.montenegro_cells import STUDY, Matrix, Side, Work, published_work
from cryptoenergy.reports.papers.montenegro_findings import findings
from cryptoenergy.reports.papers.published import published, published_defaults, published_rows, source_note
from cryptoenergy.stats.comparison import Comparison
from cryptoenergy.stats.groups import METRICS
from cryptoenergy.stats.ranks import ALPHA

_LEGEND = (
    "⊕ the second is significantly greater, ⊖ less, ⊙ no significant difference: the paper's rule, which is the "
    "rank-sum test at 0.05 with no correction and no margin, so about one ⊙ in twenty shows as ⊕ or ⊖ by chance. "
    "NA: a side has no figure. ?: too few rounds, or drift between separate runs could explain it."
)

Pairs = Sequence[tuple[Side, Side]]


def blocks(evidence: Evidence) -> list[Block]:
    matrix = Matrix(evidence)
    if matrix.paper_bc == "BC":
        naming = "The paper's BC is Android's own cut-down Bouncy Castle. Here today's full one stands in for it."
    else:
        naming = "The paper's BC is the phone's own cut-down Bouncy Castle, which is AndroidBC here."
    return [
        Paragraph(naming),
        Findings(findings(matrix), f"The findings of Montenegro et al. (2017), on this device ({evidence.meter.kind})"),
        Paragraph(METHOD),
        _between_providers(matrix),
        _within_providers(matrix, "RQ2: what a longer key or digest costs", list(matrix.longer_keys())),
        _within_providers(
            matrix, "RQ3: what the recommended transformation costs", list(matrix.safer_transformations())
        ),
        _medians(matrix),
        _defaults(matrix),
    ]


def _between_providers(matrix: Matrix) -> Table:
    names = list(combinations(matrix.providers, 2))
    rows = [(str(work), [(Side(a, work), Side(b, work)) for a, b in names]) for work in matrix.works]
    return _symbols(matrix, "RQ1: which provider is greenest", [f"{a} → {b}" for a, b in names], rows)


def _within_providers(matrix: Matrix, title: str, works: Sequence[tuple[Work, Work]]) -> Table:
    rows = [(_move(a, b), [(Side(name, a), Side(name, b)) for name in matrix.providers]) for a, b in works]
    return _symbols(matrix, title, matrix.providers, rows)


def _move(a: Work, b: Work) -> str:
    if a.algorithm == b.algorithm:
        return f"{a.algorithm} {a.operation} {a.key_bits} → {b.key_bits}-bit"
    return f"{a.algorithm} → {b}"


def _symbols(matrix: Matrix, title: str, headings: Sequence[str], rows: Sequence[tuple[str, Pairs]]) -> Table:
    columns = ["", *(f"{metric}: {heading}" for metric in METRICS for heading in headings)]
    body = [
        [label, *(_symbol(matrix.compare([pair], metric)) for metric in METRICS for pair in pairs)]
        for label, pairs in rows
    ]
    return Table(title, columns, body, "l", [_LEGEND])


def _symbol(found: Sequence[Comparison]) -> Entry:
    if not found:
        return Marked("NA", "absent")
    each = found[0]
    hint = f"p {units.p_value(each.p)}, n = {sentences.counts(each)}"
    if each.verdict in ("lower", "higher"):
        return Marked(f"{'⊖' if each.verdict == 'lower' else '⊕'} {sentences.change(each.ratio)}", each.verdict, hint)
    if each.p < ALPHA or each.confidence < 1 - ALPHA:
        return Marked("?", "absent", each.reason)
    return Marked("⊙", "equivalent", hint)


def _medians(matrix: Matrix) -> Table:
    rows: list[list[Entry]] = []
    for row in published_rows(STUDY):
        work, provider = published_work(row), matrix.paper_bc if row["provider"] == "BC" else row["provider"]
        works = [work]
        if work[:2] == ("DSA", "keygen") and provider != "IAIK":
            works.append(work._replace(operation="paramgen"))
        energy_j, time_s = (_total(matrix, [Side(provider, each) for each in works], metric) for metric in METRICS)
        printed = [float(row[name]) / 1e3 if row[name] else None for name in ("consumption_as_printed", "time_ms")]
        rows.append(
            [
                f"{provider} {work}{' + paramgen' if len(works) > 1 else ''}",
                row["table"],
                published(units.energy(printed[0])),
                units.energy(energy_j),
                published(units.duration(printed[1])),
                units.duration(time_s),
            ]
        )
    energy = matrix.evidence.energy_label
    notes = [
        "The paper heads its consumption column mW, but the figures behave as millijoules and are shown so. None of "
        "its times is under 54 ms, so for short operations they are mostly its harness.",
        "Its DSA key generation for BC and SC evidently includes making the group, so it stands beside the sum of "
        "two medians. Where 100 bytes do not fit the key, this run used the largest payload that does.",
        source_note(STUDY),
    ]
    columns = ["cell", "paper's table", "published energy", f"this run's {energy}", "published time", "this run's time"]
    return Table("The published medians beside this run's", columns, rows, "lr", notes)


def _total(matrix: Matrix, sides: Sequence[Side], metric: str) -> float | None:
    medians = [matrix.groups[side].median(metric) if side in matrix.groups else None for side in sides]
    known = [each for each in medians if each is not None]
    return sum(known) if len(known) == len(sides) else None


def _defaults(matrix: Matrix) -> Table:
    probed = {
        (event["provider"], event["algorithm"]): event
        for run in matrix.evidence.runs.values()
        for event in run.record.circumstances.get("defaults", ())
    }
    printed_for = published_defaults(STUDY)
    in_paper = {"IAIK": printed_for["IAIK"], matrix.paper_bc: printed_for["BC"], "SC": printed_for["BC"]}
    rows = [
        [
            provider,
            algorithm,
            *(str(event.get(name) or "") for name in ("key_bits", "mode", "padding")),
            published(printed) if (printed := in_paper.get(provider, {}).get(algorithm)) else "",
            Marked("unsafe", "unsafe") if event["unsafe"] else "",
            "; ".join(event["unsafe"]),
        ]
        for (provider, algorithm), event in probed.items()
    ]
    columns = ["provider", "bare name", "key bits", "mode", "padding", "published", "", "why"]
    notes = ["Found by running each provider, with no mode, padding or key size named.", source_note(STUDY)]
    return Table("What a bare getInstance name means", columns, rows, "llrl", notes)
