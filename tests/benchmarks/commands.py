"""How long commands on stored runs take, start-up included: python -m tests.benchmarks.commands"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.synthetic import large_matrix, matrix, write_run

CLI = [sys.executable, "-c", "from cryptoenergy.cli.main import main; main()"]
API = [sys.executable, "-c", "import sys, cryptoenergy as c; c.to_frame(c.compare(c.load(sys.argv[1])))"]


def report(label, *command, fresh=None):
    times_s = []
    for _ in range(3):
        if fresh:
            fresh.unlink(missing_ok=True)
        start = time.perf_counter()
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        times_s.append(time.perf_counter() - start)
    print(f"{label:<44}{np.median(times_s):6.2f} s")


def main():
    report("import pandas", sys.executable, "-c", "import pandas")
    with tempfile.TemporaryDirectory() as scratch:
        for count in (240, 2400):
            run = write_run(Path(scratch), large_matrix(count), {"SC": 0.8, 256: 1.3}, noise=0.03)
            report(f"compare, {count} cells", *CLI, "compare", run.path)
            report(f"compare --format json, {count} cells", *CLI, "compare", run.path, "--format", "json")
            report(f"API load and compare, {count} cells", *API, run.path)
            report(f"export, {count} cells", *CLI, "export", run.path)
            package = Path(scratch, "package.zip")
            report(f"pack, {count} cells", *CLI, "pack", run.path, "--out", package, fresh=package)
            report(f"pack --check, {count} cells", *CLI, "pack", "--check", package)
            ciphers = ["AES/GCM/NoPadding", "AES/CCM/NoPadding", "AES/CBC/PKCS5Padding"]
            providers = [f"P{number}" for number in range(count // 24)]
            run = write_run(Path(scratch), matrix(providers, ciphers, ["encrypt", "decrypt"], [128, 256], [100, 4096]))
            report(f"advise, {count} cells", *CLI, "advise", run.path, "--goal", "encrypt")
        for rows in (20_000, 200_000):
            table = Path(scratch, "table.csv")
            values = np.random.default_rng(0).lognormal(0, 0.1, rows)
            table.write_text("app,joules\n" + "".join(f"app{i % 2},{value}\n" for i, value in enumerate(values)))
            report(f"compare, a table of {rows} rows", *CLI, "compare", table, "--by", "app", "--value", "joules")


if __name__ == "__main__":
    main()
