"""Tables and lines as plain text.

Columns are padded here, not by Rich, which cuts names short to fit the terminal and is slow on thousands of rows.
"""

from collections.abc import Sequence

from cryptoenergy.reports.tables import Table, printable


def document(tables: Sequence[Table], lines: Sequence[str]) -> str:
    return "\n\n".join(filter(None, [*map(layout, tables), "\n".join(map(printable, lines))]))


def layout(table: Table) -> str:
    table = table.tidied()
    widths = [max(map(len, column)) for column in zip(table.header, *table.rows, strict=True)]
    pattern = "  ".join(f"{{:{'<' if side == 'l' else '>'}{n}}}" for side, n in zip(table.align, widths, strict=True))
    rule = ["-" * width for width in widths]
    lines = [pattern.format(*row).rstrip() for row in (table.header, rule, *table.rows)]
    return "\n".join([table.title, *lines, *table.notes])
