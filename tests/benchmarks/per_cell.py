"""What a finished run took for each cell: python -m tests.benchmarks.per_cell RUN

A process lasts from the end of the one before, so all overheads count. Cells share the reference workload's time.
The check before the first round is left out. This reads the files' dates, so the folder must not be a copy.
"""

import statistics
import sys
from collections import Counter
from pathlib import Path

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
            cells = [event["cell"] for event in read_journal(part).of("begin")] or [REFERENCE]
            for cell in cells:
                spent_s[cell] += (ended_s - last_s) / len(cells)
            last_s = ended_s
    total_s = spent_s.total()
    shared_s = spent_s.pop(REFERENCE) / len(spent_s)
    each_s = [own_s + shared_s for own_s in spent_s.values()]
    print(f"{len(each_s)} cells, {len(run.finished_rounds())} rounds, {total_s / 60:.1f} min")
    print(f"a cell: median {statistics.median(each_s):.1f} s, mean {statistics.mean(each_s):.1f} s")


if __name__ == "__main__":
    main(sys.argv[1])
