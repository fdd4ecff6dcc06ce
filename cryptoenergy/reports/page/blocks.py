"""What a report is made of. All text is plain, and is escaped by whatever writes it out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from cryptoenergy.reports.figures.chart import Chart

_MOST_OPEN_ROWS = 80
_CHART_ROWS = 16


@dataclass(frozen=True)
class Marked:
    """Text that stands out. The words carry the meaning, and the tone only colours them."""

    text: str
    tone: str
    hint: str = ""


Entry = str | Marked


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar[str] = "paragraph"
    text: str


@dataclass(frozen=True)
class Finding:
    text: str
    status: Marked | None = None
    evidence: str = ""
    rule: str = ""


@dataclass(frozen=True)
class Findings:
    """Sentences that the command also prints."""

    kind: ClassVar[str] = "findings"
    items: Sequence[Finding]
    title: str = ""


@dataclass(frozen=True)
class Table:
    kind: ClassVar[str] = "table"
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Entry]]
    align: str
    """`l` or `r` for each column. The last letter repeats."""
    notes: Sequence[str] = ()
    filtered: bool = True
    """Whether the page's filter applies, as it does where rows are about cells."""


@dataclass(frozen=True)
class Gallery:
    kind: ClassVar[str] = "gallery"
    title: str
    charts: Sequence[Chart]


Block = Paragraph | Findings | Table | Gallery


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]

    def opens(self, block: Table | Gallery) -> bool:
        """A long section starts with all but its first table or gallery folded."""
        folding = [each for each in self.blocks if isinstance(each, Table | Gallery)]
        rows = sum(len(each.rows) if isinstance(each, Table) else _CHART_ROWS * len(each.charts) for each in folding)
        return block is folding[0] or rows <= _MOST_OPEN_ROWS


@dataclass(frozen=True)
class Chapter:
    """All that is said about one device under one meter."""

    title: str
    stamp: str
    """What the figures are worth, which every table and chart repeats."""
    sections: Sequence[Section]

    def blocks(self) -> Iterator[Block]:
        return (block for section in self.sections for block in section.blocks)

    def charts(self) -> Iterator[Chart]:
        return (chart for block in self.blocks() if isinstance(block, Gallery) for chart in block.charts)


def section(title: str, introduction: str, blocks: Sequence[Block]) -> list[Section]:
    """A section of the blocks that hold anything, or no section where none does."""
    filled = [block for block in blocks if not _is_empty(block)]
    return [Section(title, [Paragraph(introduction), *filled])] if filled else []


def _is_empty(block: Block) -> bool:
    return (isinstance(block, Table) and not block.rows) or (isinstance(block, Gallery) and not block.charts)
