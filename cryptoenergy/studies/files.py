"""Study files: the built-in ones in profiles/studies, and users' own in the same TOML."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path
from typing import Any

from cryptoenergy.errors import InputError
from cryptoenergy.paths import PROFILES
from cryptoenergy.studies.cell import SOFTWARE, Cell
from cryptoenergy.studies.inputs import with_input
from cryptoenergy.studies.matrix import MAX_CELLS, Matrix, Survey, distinct, expand
from cryptoenergy.studies.names import suggestion
from cryptoenergy.studies.options import MAX_ROUNDS, parse_key_size, parse_size, split
from cryptoenergy.studies.study import DEFAULT_ROUNDS, Study

_BUILT_IN = PROFILES / "studies"
_MAX_FILE_BYTES = 4 * 1024**2
_PROVIDER_KEYS = ("providers", "host_providers", "android_providers")
_GROUP_KEYS = (*_PROVIDER_KEYS, "algorithms", "operations", "key_sizes", "sizes", "key_stores")
_SETTINGS: Mapping[str, tuple[type, str, float, float]] = {
    "name": (str, "text in quotes", 0, 0),
    "input": (str, "a path in quotes", 0, 0),
    "probe_defaults": (bool, "true or false", 0, 1),
    "rounds": (int, "a whole number", 1, MAX_ROUNDS),
    "until_battery_percent": (int, "a whole number", 5, 99),
    "outlier_factor": (float, "a number", 1.01, 1000),
}


def built_in_studies() -> list[str]:
    return sorted(path.stem for path in _BUILT_IN.glob("*.toml"))


def load_study(name_or_path: str | Path, target_kind: str, *, survey: Survey | None = None) -> Study:
    """A built-in study, or a file. Without `survey`, only the catalogue's algorithms are known."""
    path = Path(name_or_path)
    if str(name_or_path).lower() in built_in_studies() or not path.is_file():
        path = _built_in(str(name_or_path))
    with _within(str(path)):
        table = _with_known_keys(_read(path), [*_SETTINGS, *_GROUP_KEYS, "base", "cells"])
        table = _overlaid(_read(_built_in(table["base"])), table) if "base" in table else table
        settings = {key: _setting(key, table[key]) for key in _SETTINGS if key in table}
        groups = table.get("cells", [{}])
        groups = [groups] if isinstance(groups, dict) else groups
        if not (groups and isinstance(groups, list) and all(isinstance(group, dict) for group in groups)):
            raise InputError("`cells` must be one or more tables, each under the heading [[cells]].")
        cells: list[Cell] = []
        for number, group in enumerate(groups, 1):
            with _within(f"[[cells]] number {number}" if "cells" in table else ""):
                cells += _cells(_overlaid(table, _with_known_keys(group, _GROUP_KEYS)), target_kind, survey)
            if len(cells) > MAX_CELLS:
                break
        if not cells:
            raise InputError(f"None of its cells has a provider on the {target_kind} target. Choose another --target.")
        study = Study(
            name=settings.get("name", path.stem),
            cells=distinct(cells),
            rounds=settings.get("rounds", DEFAULT_ROUNDS),
            until_battery_percent=settings.get("until_battery_percent"),
            outlier_factor=settings.get("outlier_factor"),
            probe_defaults=settings.get("probe_defaults", False),
        )
        return with_input(study, path.parent / Path(settings["input"]).expanduser()) if "input" in settings else study


def dump_study(study: Study) -> str:
    """TOML that `load_study` reads back to the same cells. A user's input is left out, and its size kept."""
    lines = _lines({key: getattr(study, key) for key in _SETTINGS if key != "input"})

    def shared(cell: Cell) -> dict[str, Any]:
        lists = {"algorithms": cell.algorithm, "operations": cell.operation, "key_sizes": cell.key_bits}
        lists |= {"sizes": cell.size_bytes, "key_stores": None if cell.key_store == SOFTWARE else cell.key_store}
        return {key: [value] for key, value in lists.items() if value is not None}

    for lists, cells in groupby(study.cells, shared):
        lines += ["", "[[cells]]", *_lines({"providers": [cell.provider for cell in cells]} | lists)]
    return "\n".join(lines) + "\n"


def _lines(table: Mapping[str, Any]) -> list[str]:
    return [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in table.items() if value is not None]


def _built_in(name: object) -> Path:
    names = built_in_studies()
    if str(name).lower() not in names:
        hint = suggestion(str(name), names)
        raise InputError(f"No study or file is named {name!r}.{hint} Built in: {', '.join(names)}.")
    return _BUILT_IN / f"{str(name).lower()}.toml"


def _overlaid(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """The providers are replaced as a whole, those of one target too."""
    names_providers = any(key in _PROVIDER_KEYS for key in over)
    return {key: value for key, value in under.items() if not (names_providers and key in _PROVIDER_KEYS)} | dict(over)


def _read(path: Path) -> dict[str, Any]:
    if path.stat().st_size > _MAX_FILE_BYTES:
        raise InputError(f"A study file may have {_MAX_FILE_BYTES // 1024**2} MiB, and this one is larger.")
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError("It is not UTF-8 text. Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"It is not valid TOML: {error}.") from error


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else str(error)) from error


def _with_known_keys(table: Mapping[str, Any], valid: Sequence[str]) -> dict[str, Any]:
    """`Key-Sizes` is `key_sizes`."""
    known: dict[str, Any] = {}
    for written, value in table.items():
        key = re.sub(r"[\s-]", "_", written.lower())
        if key in (*_SETTINGS, "base") and key not in valid:
            raise InputError(f"`{written}` is a setting of the whole study. Move it above the first [[cells]].")
        if key not in valid:
            hint = suggestion(key, valid) or f" Valid keys: {', '.join(valid)}."
            raise InputError(f"Unknown key `{written}`.{hint}")
        if key in known:
            raise InputError(f"`{key}` is given twice, once as `{written}`. Spell it one way.")
        known[key] = value
    return known


def _setting(key: str, value: Any) -> Any:
    kind, wording, least, most = _SETTINGS[key]
    if kind in (int, float) and isinstance(value, str):
        with suppress(ValueError):
            value = kind(value)
    if type(value) not in ((int, float) if kind is float else (kind,)) or value == "":
        raise InputError(f"`{key}` must be {wording}, not {value!r}.")
    if kind is not str and not least <= value <= most:
        raise InputError(f"`{key}` must be from {least} to {most}, not {value}.")
    return value


def _cells(group: Mapping[str, Any], kind: str, survey: Survey | None) -> Sequence[Cell]:
    lists = {key: _texts(key, value) for key, value in group.items() if key in _GROUP_KEYS}
    if not lists.get("algorithms"):
        raise InputError('It names no algorithm. Add a line such as: algorithms = ["AES/GCM/NoPadding"]')
    providers = lists.get("providers", []) + lists.get(f"{kind}_providers", [])
    if not providers and any(lists.get(key) for key in _PROVIDER_KEYS):
        return []
    matrix = Matrix(
        providers=providers,
        algorithms=lists["algorithms"],
        operations=lists.get("operations", []),
        key_sizes=[parse_key_size(text) for text in lists.get("key_sizes", [])],
        sizes=[parse_size(text) for text in lists.get("sizes", [])],
        key_stores=[] if kind == "host" and "android_providers" in lists else lists.get("key_stores", []),
    )
    return expand(matrix, survey)


def _texts(key: str, value: Any) -> list[str]:
    values = value if isinstance(value, list) else [value]
    if any(type(each) not in (str, int) for each in values):
        raise InputError(f"`{key}` must be a list of names or whole numbers, not {value!r}.")
    return split([str(each) for each in values], numbers=key == "sizes")
