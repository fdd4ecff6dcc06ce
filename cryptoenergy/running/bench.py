"""A study's providers, inputs and keys, made ready on a target."""

import json
import shutil
import tempfile
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from cryptoenergy.console import notice
from cryptoenergy.errors import TransientError
from cryptoenergy.paths import cache_dir, write_atomically
from cryptoenergy.providers import registry
from cryptoenergy.providers.jars import sha256
from cryptoenergy.providers.jvm import ENGINE_JAR
from cryptoenergy.providers.provider import Provider
from cryptoenergy.results.journal import Journal, read_journal
from cryptoenergy.studies.inputs import input_files
from cryptoenergy.studies.plan import Plan, Task
from cryptoenergy.studies.study import Study
from cryptoenergy.targets.target import Target

MAX_FAULTS = 5
"""Passing faults in a row that are retried before a run gives up."""
ATTEMPTS = 3
"""Tries that a cell gets when its window is disturbed or its process dies."""
NEVER_BEGINS = "The engine keeps stopping before its first cell. Run: cryptoenergy doctor"


@dataclass
class Bench:
    providers: dict[str, Provider]
    obstacles: dict[str, str]
    """Why each of the study's other providers cannot run."""
    files: dict[str, Path] = field(default_factory=dict)
    keys: dict[str, str] = field(default_factory=dict)

    def plan(self, mode: str, tasks: Sequence[Task]) -> Plan:
        """A plan that carries only the providers that these tasks use."""
        names = {task.fields.get("provider") for task in tasks}
        locators = {name: provider.locator for name, provider in self.providers.items() if name in names}
        return Plan(mode, tuple(tasks), locators, keys=self.keys, files=self.files)

    def keep_keys(self, journal: Journal) -> None:
        """Key pairs can take minutes to make, so later runs find them in the cache."""
        if made := {event["id"]: event["value"] for event in journal.of("key")}:
            self.keys |= made
            write_atomically(_key_cache(), json.dumps(self.keys).encode())


def study_providers(study: Study, target_kind: str) -> list[Provider]:
    """Those of the study's providers that can run on the target."""
    names = dict.fromkeys(cell.provider for cell in study.cells)
    return [registry.resolve(name, target_kind) for name in names if not registry.entry(name).obstacle(target_kind)]


def set_up(study: Study, target_kind: str, scratch: Path) -> Bench:
    providers = {provider.name: provider for provider in study_providers(study, target_kind)}
    absent = {cell.provider for cell in study.cells} - set(providers)
    obstacles = {name: str(registry.entry(name).obstacle(target_kind)) for name in absent}
    keys = json.loads(_key_cache().read_bytes()) if _key_cache().exists() else {}
    files = {"input": _joined_input(study.input_path, scratch)} if study.input_path else {}
    return Bench(providers, obstacles, files, keys)


def run_plan(target: Target, providers: Sequence[Provider], plan: Plan) -> Journal:
    """Run one plan with no meter, and keep nothing but its journal. The target is prepared with any providers given."""
    if providers:
        target.prepare(providers)
        plan = replace(plan, providers={provider.name: provider.locator for provider in providers})

    def attempt() -> Journal:
        with tempfile.TemporaryDirectory() as scratch:
            target.run(plan, Path(scratch), nullcontext())
            return read_journal(Path(scratch))

    return retried(attempt)


def retried(attempt: Callable[[], Journal]) -> Journal:
    """Run a process again after each passing fault, up to the limit."""
    for _ in range(MAX_FAULTS):
        try:
            return attempt()
        except TransientError as fault:
            notice(f"{fault} Trying again.")
    return attempt()


def _key_cache() -> Path:
    return cache_dir("keys") / f"{sha256(ENGINE_JAR)[:16]}.json"


def _joined_input(path: Path, scratch: Path) -> Path:
    if not path.is_dir():
        return path
    with (scratch / "input").open("wb") as joined:
        for file in input_files(path):
            with file.open("rb") as source:
                shutil.copyfileobj(source, joined)
    return scratch / "input"
