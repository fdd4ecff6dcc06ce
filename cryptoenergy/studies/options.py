"""A study from the command line's options."""

import re
from collections.abc import Sequence
from decimal import Decimal

from cryptoenergy.errors import InputError
from cryptoenergy.studies.matrix import Matrix, Survey, expand
from cryptoenergy.studies.study import Study

MAX_SIZE_BYTES = 4 * 1024**3
MAX_ROUNDS = 10_000

_SIZE = re.compile(r"([0-9]{1,15}(?:\.[0-9]{1,15})?)\s*(?:([kmg])(i?))?(?:b|bytes?)?")
_KEY_SIZE = re.compile(r"([0-9]{1,6})[\s-]*(?:bits?)?")


def study_from_options(
    providers: Sequence[str],
    algorithms: Sequence[str],
    operations: Sequence[str] = (),
    key_sizes: Sequence[str] = (),
    sizes: Sequence[str] = (),
    *,
    key_stores: Sequence[str] = (),
    survey: Survey | None = None,
) -> Study:
    """Each value may be a comma list. Without `survey`, only the catalogue's algorithms are known."""
    matrix = Matrix(
        providers=split(providers),
        algorithms=split(algorithms),
        operations=split(operations),
        key_sizes=[parse_key_size(text) for text in split(key_sizes)],
        sizes=[parse_size(text) for text in split(sizes, numbers=True)],
        key_stores=split(key_stores),
    )
    if not matrix.algorithms:
        raise InputError("Nothing to measure. Give an algorithm, such as --alg AES/GCM/NoPadding, or a --study.")
    cells = expand(matrix, survey)
    first, *others = dict.fromkeys(cell.algorithm for cell in cells)
    return Study(f"{first} and {len(others)} more" if others else first, cells)


def split(values: Sequence[str], *, numbers: bool = False) -> list[str]:
    """The distinct items of comma lists."""
    for value in values:
        if numbers and re.search(r"[0-9],0[0-9]", value):
            raise InputError(f"A comma separates sizes, so {value!r} is ambiguous. Write each size without commas.")
    return list(dict.fromkeys(item.strip() for value in values for item in value.split(",") if item.strip()))


def parse_size(text: str) -> int:
    """Bytes from text such as `100`, `16KiB` or `1.5 MB`. A kB is 1,000 bytes and a KiB 1,024."""
    match = _SIZE.fullmatch(text.strip().lower())
    if not match:
        raise InputError(f"{text!r} is not a size. Write bytes, or a number with kB, MB, GB, KiB, MiB or GiB.")
    number, prefix, binary = match.groups()
    size = Decimal(number) * (1024 if binary else 1000) ** (" kmg".index(prefix) if prefix else 0)
    if not 1 <= size <= MAX_SIZE_BYTES:
        raise InputError(f"A payload must be from 1 byte to {MAX_SIZE_BYTES // 1024**3} GiB, not {text}.")
    if not prefix and "." in number:
        raise InputError(f"{text!r} is not a whole number of bytes. Leave the point out, or add a unit such as kB.")
    return int(size.to_integral_value())


def parse_key_size(text: str) -> int:
    match = _KEY_SIZE.fullmatch(text.strip().lower())
    if not match:
        raise InputError(f"{text!r} is not a key size. Write a number of bits, such as 256.")
    return int(match[1])
