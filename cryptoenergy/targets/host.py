"""This computer's JVM as a target."""

import platform
import re
import shutil
import subprocess
import threading
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

import psutil

from cryptoenergy.errors import DeviceError, InputError
from cryptoenergy.providers import jvm
from cryptoenergy.providers.provider import Provider
from cryptoenergy.providers.warm_start import warm_start
from cryptoenergy.results.journal import JOURNAL_FILE
from cryptoenergy.results.record import Device
from cryptoenergy.studies.plan import PLAN_FILE, Plan

_GRACE_S = 30.0


class HostTarget:
    # On HotSpot a cipher runs 7 to 15% slower after others have shaped the compiler's profiles.
    shares_process = False
    lead_in_s = 0.5

    def __init__(self, java: Path | None = None) -> None:
        self._java = Path(shutil.which(java) or java).absolute() if java else jvm.java()
        self._providers: dict[str, Provider] = {}

    @cached_property
    def device(self) -> Device:
        done = subprocess.run([self._java, "-fullversion"], capture_output=True, text=True, check=False)
        version = re.search(r'full version "(.+)"', done.stderr)
        if not version:
            raise InputError(f"{self._java} is not a Java launcher. Give --java the path of a `java` program.")
        processor = _processor()
        details = {
            "java": version[1],
            "system": f"{platform.system()} {platform.machine()}",
            "cores": psutil.cpu_count(),
            "memory_bytes": psutil.virtual_memory().total,
        }
        return Device("host", processor, f"{processor}, {details['system']}, Java {version[1]}", details=details)

    def prepare(self, providers: Sequence[Provider]) -> Mapping[str, Any]:
        self._providers |= {provider.name: provider for provider in providers}
        return {"jvm_flags": list(jvm.JVM_FLAGS)}

    def run(self, plan: Plan, part: Path, recording: AbstractContextManager[object]) -> None:
        part.mkdir(parents=True, exist_ok=True)
        (part / PLAN_FILE).write_bytes(plan.encode({name: str(path.resolve()) for name, path in plan.files.items()}))
        # Only the plan's own providers are on the class path, so two versions of one library can be compared.
        providers = [self._providers[name] for name in plan.providers]
        engine = ["org.cryptoenergy.host.HostMain", PLAN_FILE, JOURNAL_FILE]
        timeout_s = plan.deadline_s + max((task.timeout_s for task in plan.tasks), default=0) + _GRACE_S
        log = part / "jvm.log"
        with self._class_options(providers) as classes, recording, log.open("wb") as output:
            _run_tethered([str(self._java), *_flags(plan), *classes, *engine], part, output, timeout_s)
        said = log.read_text(errors="replace").strip()
        if "No space left on device" in said:
            raise DeviceError(f"The disk that holds {part} is full.")
        if not (part / JOURNAL_FILE).exists():
            raise DeviceError(f"The JVM did not start: {said[:300]}")
        if not said:
            log.unlink()

    def close(self) -> None:
        """Each JVM has ended by the time `run` returns."""

    def _class_options(self, providers: Sequence[Provider]) -> AbstractContextManager[list[str]]:
        if self._java == jvm.java():
            return warm_start(providers)
        # Oracle's JDK runs only signed providers, so another JVM gets the jars as they are.
        return nullcontext(["-cp", jvm.class_path([jvm.ENGINE_JAR, *(j for each in providers for j in each.jars)])])


def _flags(plan: Plan) -> list[str]:
    heap_mb, size_bytes = (
        max((int(task.fields.get(name, 0)) for task in plan.tasks), default=0) for name in ("heap_mb", "size_bytes")
    )
    heap = [f"-Xms{heap_mb}m", f"-Xmx{heap_mb}m"] if heap_mb > jvm.HEAP_MB else []
    return [*jvm.JVM_FLAGS, *heap, *(jvm.warm_up_flags(size_bytes) if plan.mode == "measure" else [])]


def _run_tethered(command: Sequence[str], folder: Path, log: BinaryIO, timeout_s: float) -> None:
    """The engine halts when its standard input closes, so it does not outlive even a killed parent."""
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log) as process:
        alarm = threading.Timer(timeout_s, process.kill)
        alarm.start()
        try:
            assert process.stdin and process.stdout
            # The engine closes its output when it is done.
            shutil.copyfileobj(process.stdout, log)
            process.stdin.close()
            process.wait()
        finally:
            alarm.cancel()
            process.kill()


def _processor() -> str:
    if platform.system() == "Darwin":
        return subprocess.check_output(["sysctl", "-n", "machdep.cpu.brand_string"], text=True).strip()
    if platform.system() == "Linux" and (name := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())):
        return name[1].strip()
    return platform.processor() or platform.machine()
