"""What a finished run took for each cell: python -m tests.benchmarks.per_cell RUN

A process lasts from the end of the one before, so all overheads count. Cells share the reference workload's time.
The check before the first round is left out. This reads the files' dates, so the folder must not be a copy.
"""

import statistics
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from cryptoenergy.results.folder import RECORD_FILE, open_run
from cryptoenergy.results.journal import JOURNAL_FILE, read_journal
from cryptoenergy.studies.plan import REFERENCE


def main(folder):
    run = open_run(Path(folder))
    spent_s = Counter()
    last_s = (run.path / RECORD_FILE).stat().st_mtime
    for number in run.finished_rounds():
        for part in run.parts(number):
            ended_s = (part / JOURNAL_FILE).stat().st_mtime
            windows = read_journal(part).windows
            marks_ns = [window.start_ns for window in windows[:1]] + [window.end_ns for window in windows]
            own_s = np.diff(marks_ns) / 1e9
            overhead_s = ended_s - last_s - own_s.sum()
            spent_s[REFERENCE] += 0 if windows else overhead_s
            for window, seconds in zip(windows, own_s, strict=True):
                spent_s[window.cell] += seconds + overhead_s / len(windows)
            last_s = ended_s
    total_s = spent_s.total()
    shared_s = spent_s.pop(REFERENCE) / len(spent_s)
    each_s = [own_s + shared_s for own_s in spent_s.values()]
    print(f"{len(each_s)} cells, {len(run.finished_rounds())} rounds, {total_s / 60:.1f} min")
    print(f"a cell: median {statistics.median(each_s):.1f} s, mean {statistics.mean(each_s):.1f} s")


if __name__ == "__main__":
    main(sys.argv[1])
