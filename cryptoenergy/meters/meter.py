"""The seam between the runner and a source of watts.

A meter's module has a class that records, and a function `read(part, journal, settings) -> Reading` that turns the
recording into a trace with no device at hand.
"""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from cryptoenergy.results.record import MeterInfo
from cryptoenergy.studies.plan import Plan, Timing
from cryptoenergy.traces.integrate import IDLE_GUARD_S
from cryptoenergy.traces.trace import Markers, Trace


class Meter(Protocol):
    @property
    def info(self) -> MeterInfo: ...

    @property
    def timing(self) -> Timing: ...

    def record(self, part: Path, plan: Plan) -> AbstractContextManager[object]:
        """Write raw data into the folder `part` for as long as the context is held."""

    def close(self) -> None:
        """Put back whatever was changed."""


@dataclass(frozen=True)
class Reading:
    trace: Trace
    markers: Markers
    """The journal's markers, moved to the trace's clock."""
    quality: Mapping[str, float] = field(default_factory=dict)
    """Figures for the report, such as `alignment_error_s`, `drift_ppm` and `lost_fraction`."""
    components: Mapping[str, Trace] = field(default_factory=dict)
    """Parts of the trace by name, such as power rails."""
    idle_guard_s: float = IDLE_GUARD_S
    """How long after a burst the meter still shows it, so that the idle level must not be taken there."""
