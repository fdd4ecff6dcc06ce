"""A table as text, for the terminal, Markdown and LaTeX to lay out."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    align: str
    """`l` or `r` for each column."""
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()

    def tidied(self) -> "Table":
        """Without empty columns, and with users' line breaks and control characters as spaces."""
        kept = [i for i in range(len(self.header)) if any(row[i] for row in self.rows)]
        return Table(
            printable(self.title),
            [printable(self.header[i]) for i in kept],
            "".join(self.align[i] for i in kept),
            [[printable(row[i]) for i in kept] for row in self.rows],
            [printable(note) for note in self.notes],
        )


def printable(text: str) -> str:
    return text if text.isprintable() else "".join(each if each.isprintable() else " " for each in text)
