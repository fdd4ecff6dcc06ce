"""False and missed differences on real work: python -m tests.benchmarks.error_rates within|between|planted"""

import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.stats import binom

from cryptoenergy import session
from cryptoenergy.providers import registry
from cryptoenergy.results.samples import load_samples
from cryptoenergy.running.bench import run_plan
from cryptoenergy.running.request import Request
from cryptoenergy.stats.compare import compare_samples
from cryptoenergy.stats.ranks import rank_sum
from cryptoenergy.studies.cell import Cell
from cryptoenergy.studies.plan import Plan, Timing
from cryptoenergy.studies.study import Study
from cryptoenergy.studies.tasks import task_for
from cryptoenergy.targets.host import HostTarget


def within(results, pairs=200):
    """A cell against itself. Bursts are short to save time, which adds noise to both sides alike."""
    sizes = [str(1000 + step) for step in range(pairs)]
    study = Request(["SUN"], ["SHA-512"], sizes=sizes, control=True).to_study("host")
    run = session.measure(study, target="host", results=results, lead_in_s=0.02, window_s=0.01)
    ours = compare_samples(load_samples([run]), by="provider", metrics=["energy"], correction="none")
    verdicts = Counter(each.verdict for each in ours)
    print(f"chance allows up to {binom.ppf(0.975, pairs, 0.05):.0f} of {pairs}")
    print(f"interleaved fresh processes: raw p < 0.05 in {sum(each.p < 0.05 for each in ours)}; {dict(verdicts)}")
    print(f"A 100 times, then B 100 times: raw p < 0.05 in {sum(p < 0.05 for p in in_blocks(study, pairs))}")


def in_blocks(study, pairs):
    """The paper's order, in one process, which the first tenth of the windows warm up."""
    tasks = tuple(task_for(0, study.cells[0], study) for _ in range(200 * 22))
    plan = Plan("measure", tasks, timing=Timing(window_s=0.001, lead_in_s=0))
    for _ in range(pairs // 20):
        windows = run_plan(HostTarget(), [registry.resolve("SUN", "host")], plan).windows
        blocks = np.array([window.thread_cpu_ns / window.operations for window in windows]).reshape(-1, 2, 100)
        yield from (rank_sum(a, b)[1] for a, b in blocks[2:])


def between(results, pairs=50):
    """Default runs of one cell, each against the next. Two busy processes load the machine in every fifth run."""
    study = Study("drift", (Cell("BC", "AES/CBC/PKCS5Padding", "encrypt", 128, 1024),))
    runs = []
    for number in range(pairs + 1):
        loaded = number % 5 == 2
        with ExitStack() as load:
            for _ in range(2 * loaded):
                load.callback(
                    subprocess.Popen([sys.executable, "-c", "while True: sorted(map(str, range(99999)))"]).kill
                )
            runs.append((session.measure(study, target="host", results=results), loaded))
    tally = {}
    for (first, first_loaded), (second, second_loaded) in pairwise(runs):
        samples = load_samples([first, second])
        kind = "one loaded" if first_loaded or second_loaded else "quiet"
        for each in compare_samples(samples):
            raw = each.p_adjusted < 0.05 and abs(np.log(each.ratio)) > np.log(1 + each.margin)
            tally.setdefault((each.metric, kind), Counter()).update(
                [each.verdict, *["false with no reference"] * int(raw)]
            )
    for key, count in sorted(tally.items()):
        print(*key, dict(count))


def planted(results, tries=20):
    """A hash's work grows with its input, so a tenth more input is a 10% difference."""
    sizes = [(64_000 + 640 * step, 70_400 + 704 * step) for step in range(tries)]
    found = Counter()
    for pair in sizes:
        study = Study("planted", tuple(Cell("BC", "SHA-256", "digest", None, size) for size in pair))
        samples = load_samples([session.measure(study, target="host", results=results)])
        found.update(each.verdict for each in compare_samples(samples, metrics=["energy"]))
    print(f"of {tries} planted differences: {dict(found)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        {"within": within, "between": between, "planted": planted}[sys.argv[1]](Path(scratch), *map(int, sys.argv[2:]))
