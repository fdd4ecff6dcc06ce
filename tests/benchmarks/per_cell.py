"""What a run took for each cell: python -m tests.benchmarks.per_cell RUN

A process lasts from its plan to the next one, and its cells share what their own bursts do not account for.
They also share the reference workload. An unfinished run is scaled to all its rounds.
This reads the files' dates, so the folder must not be a copy.
"""

import statistics
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from cryptoenergy.results.folder import WINDOWS_FILE, open_run
from cryptoenergy.results.journal import read_journal
from cryptoenergy.studies.plan import PLAN_FILE, REFERENCE


def main(folder):
    run = open_run(Path(folder))
    rounds = run.finished_rounds()
    parts = [part for number in rounds for part in run.parts(number)]
    marks = [*(part / PLAN_FILE for part in parts), run.round_path(rounds[-1]) / WINDOWS_FILE]
    lengths_s = np.diff([file.stat().st_mtime for file in marks])
    spent_s = Counter()
    for part, length_s in zip(parts, lengths_s, strict=True):
        windows = read_journal(part).windows
        own_s = np.diff([window.start_ns for window in windows[:1]] + [window.end_ns for window in windows]) / 1e9
        spent_s[REFERENCE] += 0 if windows else length_s
        for window, seconds in zip(windows, own_s, strict=True):
            spent_s[window.cell] += seconds + (length_s - own_s.sum()) / len(windows)
    shared_s = spent_s.pop(REFERENCE) / len(spent_s)
    each_s = [(seconds + shared_s) * run.record.rounds / len(rounds) for seconds in spent_s.values()]
    print(f"{len(each_s)} cells, {len(rounds)} of {run.record.rounds} rounds in {lengths_s.sum() / 60:.1f} min")
    print(
        f"a cell's {run.record.rounds} rounds: median {statistics.median(each_s):.1f} s, mean {np.mean(each_s):.1f} s"
    )


if __name__ == "__main__":
    main(sys.argv[1])
