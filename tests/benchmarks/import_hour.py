"""`import` of a long CSV trace beside `pandas.read_csv`: python -m tests.benchmarks.import_hour [MINUTES...]

Each figure is the median of five fresh processes, start-up included. Alignment and integration are also timed alone.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

_SELF = [sys.executable, "-m", "tests.benchmarks.import_hour"]
_IMPORT = [sys.executable, "-c", "from cryptoenergy.cli.main import main; main()", "import"]


def write(folder, minutes):
    import numpy as np
    import pyarrow as pa
    from pyarrow import csv

    from tests.traces.saving import save_markers
    from tests.traces.synthetic import VOLTS, random_markers, record

    rng = np.random.default_rng(1)
    truth = record(rng, random_markers(rng, round(float(minutes) * 160)), drift_ppm=200, origin_s=86400)
    edges_s, power_w = truth.trace.edges_s, truth.trace.power_w
    volts = (VOLTS + 0.00025 * rng.integers(-20, 20, len(power_w))).round(5)
    milliamps = power_w / volts * 1000
    tables = {
        "plain.csv": (b"Time (s),Current (mA),Voltage (V)\n", [edges_s[:-1].round(4), milliamps.round(3), volts]),
        # PyMonsoon stamps a packet of three samples at a time, and prints every digit.
        "pymonsoon.csv": (
            b"Time(ms),Main(mA),Main Voltage(V),\n",
            [
                edges_s[np.minimum(np.arange(len(volts)) // 3 * 3 + 2, len(volts))],
                milliamps,
                volts,
                pa.nulls(len(volts)),
            ],
        ),
    }
    for name, (header, columns) in tables.items():
        with Path(folder, name).open("wb") as file:
            file.write(header)
            csv.write_csv(pa.table(columns, list("abcd")[: len(columns)]), file, csv.WriteOptions(include_header=False))
    windows_s = truth.markers.windows_s
    save_markers(
        Path(folder, "markers.csv"),
        windows_s,
        [f"cell {i % 40}" for i in range(len(windows_s))],
        [100] * len(windows_s),
    )
    np.savez(Path(folder, "truth.npz"), edges_s, power_w, windows_s, truth.true_windows_s)


def place(folder):
    import numpy as np

    from cryptoenergy.traces.align import align
    from cryptoenergy.traces.integrate import integrate
    from cryptoenergy.traces.trace import Markers, Trace

    edges_s, power_w, windows_s, true_s = np.load(Path(folder, "truth.npz")).values()
    trace, markers = Trace(edges_s, power_w), Markers(windows_s, windows_s)
    placed = align(trace, markers).apply(markers)
    windows = len(integrate(trace, placed))
    print(json.dumps({"windows": windows, "error_s": np.abs(placed.windows_s - true_s).max()}))


def timed(name, command):
    *figures, outputs = zip(*(once(command) for _ in range(5)), strict=True)
    wall_s, cpu_s, peak_mb = map(statistics.median, figures)
    print(f"  {name:42} {wall_s:6.2f} s  {cpu_s:6.2f} s of CPU  {peak_mb:5.0f} MB", flush=True)
    return outputs[0]


def once(command):
    """This process stays small, as a child's peak memory starts from its parent's."""
    started_s = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    with child.stdout:
        output = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    return time.perf_counter() - started_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, output


def main(minutes):
    with TemporaryDirectory() as folder:
        subprocess.run([*_SELF, "write", folder, minutes], check=True)
        for name in ("plain.csv", "pymonsoon.csv"):
            trace = Path(folder, name)
            print(f"{minutes} min, {name}, {trace.stat().st_size / 1e6:.0f} MB")
            timed("pandas.read_csv", [sys.executable, "-c", "import pandas, sys; pandas.read_csv(sys.argv[1])", trace])
            timed("import", [*_IMPORT, trace])
            markers = ["--markers", Path(folder, "markers.csv"), "--results", Path(folder, "results")]
            timed("import, aligned and saved as a run", [*_IMPORT, trace, *markers])
        placed = json.loads(timed("alignment and integration alone", [*_SELF, "place", folder]))
        print(f"  {placed['windows']} windows, each within {placed['error_s'] * 1e3:.2f} ms")


if __name__ == "__main__":
    if step := {"write": write, "place": place}.get("".join(sys.argv[1:2])):
        step(*sys.argv[2:])
    else:
        for argument in sys.argv[1:] or ["15", "60"]:
            main(argument)
