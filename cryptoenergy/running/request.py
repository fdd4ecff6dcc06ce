"""The study that `run`'s options ask for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from cryptoenergy.errors import InputError
from cryptoenergy.providers import registry
from cryptoenergy.studies import catalogue
from cryptoenergy.studies.files import load_study
from cryptoenergy.studies.inputs import with_input
from cryptoenergy.studies.matrix import PLATFORM
from cryptoenergy.studies.options import MAX_ROUNDS, split, study_from_options
from cryptoenergy.studies.study import Study


@dataclass(frozen=True)
class Request:
    providers: Sequence[str] = ()
    algorithms: Sequence[str] = ()
    operations: Sequence[str] = ()
    key_sizes: Sequence[str] = ()
    sizes: Sequence[str] = ()
    key_stores: Sequence[str] = ()
    study: str | None = None
    input_path: Path | None = None
    rounds: int | None = None
    control: bool = False

    @property
    def is_empty(self) -> bool:
        return self == Request()

    @cached_property
    def provider_names(self) -> list[str]:
        return list(dict.fromkeys(registry.entry(name).name for name in split(self.providers)))

    def validate(self) -> None:
        """Refuse what is wrong on any target, before a device is looked for."""
        if self.rounds is not None and not 1 <= self.rounds <= MAX_ROUNDS:
            raise InputError(f"The rounds must be from 1 to {MAX_ROUNDS:,}, not {self.rounds}.")
        for name in self.provider_names:
            if missing := registry.entry(name).missing:
                raise InputError(missing)
        if not self.study:
            _ = self._from_options
        elif self.key_sizes or self.sizes or self.key_stores:
            raise InputError("--key-size, --size and --key-store cannot change a study. Copy its file, and edit that.")

    def to_study(self, target_kind: str) -> Study:
        """A provider that the user names must be able to run. One that a study file names may be absent."""
        for name in self.provider_names:
            if obstacle := registry.entry(name).obstacle(target_kind):
                raise InputError(obstacle)
        study = (
            self._narrowed(load_study(self.study, target_kind, survey=_survey)) if self.study else self._from_options
        )
        if self.input_path:
            study = with_input(study, self.input_path)
        if self.control and any(cell.provider == PLATFORM for cell in study.cells):
            raise InputError("--control needs a named provider. Add one, such as --provider BC.")
        twins = [replace(cell, provider=cell.provider + registry.CONTROL) for cell in study.cells if self.control]
        return replace(
            study,
            cells=(*study.cells, *twins),
            rounds=self.rounds or study.rounds,
            input_path=study.input_path and study.input_path.resolve(),
        )

    @cached_property
    def _from_options(self) -> Study:
        lists = (self.provider_names, self.algorithms, self.operations, self.key_sizes, self.sizes)
        return study_from_options(*lists, key_stores=self.key_stores, survey=_survey)

    def _narrowed(self, study: Study) -> Study:
        names = {name: registry.entry(name).name for name in {cell.provider for cell in study.cells}}
        cells = list(dict.fromkeys(replace(cell, provider=names[cell.provider]) for cell in study.cells))
        algorithms = [found.name if (found := catalogue.lookup(name)) else name for name in split(self.algorithms)]
        filters = {"provider": self.provider_names, "algorithm": algorithms, "operation": split(self.operations)}
        for field, wanted in filters.items():
            present = {getattr(cell, field).casefold(): getattr(cell, field) for cell in cells}
            if absent := [value for value in wanted if value.casefold() not in present]:
                raise InputError(f"{study.name} has no {field} {absent[0]!r}. It has {', '.join(present.values())}.")
            keep = [present[value.casefold()] for value in wanted]
            cells = [cell for cell in cells if not keep or getattr(cell, field) in keep]
        return replace(study, cells=tuple(cells))


def _survey(providers: Sequence[str], names: Sequence[str]) -> Mapping[str, Sequence[str]]:
    from cryptoenergy.surveys import served_names  # slow to import, and needed only for a name outside the catalogue

    return served_names(providers, names)
