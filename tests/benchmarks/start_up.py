"""Commands that should answer at once, beside the import of the stack: python -m tests.benchmarks.start_up"""

import statistics
import subprocess
import sys
import tempfile
import time

COMMANDS = (
    "--help",
    "run --help",
    "run --no-such-option",
    "run --provider IAIK --alg AES/CBC/PKCS5Padding",
    "run --provider Concrypt --alg AES",
    "run --alg AES/GCM/NoPadding --key-size 100",
    "compare",
    "report",
    "export",
    "pack",
    "advise --goal fly",
    "providers list",
    "profiles list",
    "profiles show nominal-phone",
    "providers coverage --provider BC --target host",
    "apk --provider BC,SC --out app.apk",
    "run --alg AES/GCM/NoPadding --provider BC --target host --dry-run",
)


def median_s(*words):
    times = []
    with tempfile.TemporaryDirectory() as empty:
        for _ in range(7):
            started = time.perf_counter()
            subprocess.run([sys.executable, *words], cwd=empty, capture_output=True, check=False)
            times.append(time.perf_counter() - started)
    return statistics.median(times)


if __name__ == "__main__":
    stack_s = median_s("-c", "import pandas, scipy.stats, matplotlib.pyplot")
    print(f"{stack_s:5.2f} s        importing pandas, scipy.stats and matplotlib.pyplot")
    for command in COMMANDS:
        seconds = median_s("-m", "cryptoenergy", *command.split())
        print(f"{seconds:5.2f} s {seconds / stack_s:5.0%}  {command}")
