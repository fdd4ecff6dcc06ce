"""A user's own jar, through the real engine."""

import csv
import io
import subprocess
import sys

from cryptoenergy.providers import registry
from cryptoenergy.running.bench import run_plan
from cryptoenergy.studies.cell import Cell
from cryptoenergy.studies.plan import Plan, Task
from cryptoenergy.studies.study import Study
from cryptoenergy.studies.tasks import task_for
from cryptoenergy.targets.host import HostTarget


def cli(folder, *words):
    return subprocess.run([sys.executable, "-m", "cryptoenergy", *words], cwd=folder, capture_output=True, text=True)


def test_a_cell_that_kills_its_process_or_is_lacking_is_na_and_the_rest_is_measured(own_jar, tmp_path):
    assert cli(tmp_path, "providers", "add", "Own", own_jar).returncode == 0
    quick = ("--target", "host", "--rounds", "2", "--lead-in", "0", "--window", "0.01")
    done = cli(tmp_path, "run", "--provider", "own", "--alg", "MD5,sha-256,SHA-512", *quick)
    assert done.returncode == 0, done.stderr
    assert "NA: Own MD5 digest 100 B: the engine's process died" in done.stderr
    assert "NA: Own SHA-512" in done.stderr
    assert "this computer" in done.stdout
    rows = list(csv.DictReader(io.StringIO(cli(tmp_path, "export").stdout)))
    assert [(r["provider"], r["algorithm"], r["round"], r["energy_kind"]) for r in rows] == [
        ("Own", "SHA-256", number, "modelled") for number in "12"
    ]
    assert all(0 < float(row["time_s"]) < 0.1 for row in rows)


def test_a_cell_that_hangs_is_timed_out(own_jar):
    registry.add("Own", [own_jar])
    cell = Cell("Own", "SHA-1", "digest", None, 100)
    task = Task(0, task_for(0, cell, Study("s", (cell,))).fields, timeout_s=1)
    journal = run_plan(HostTarget(), [registry.resolve("Own", "host")], Plan("check", (task,)))
    assert journal.failures == {0: "timed out after 1 s"}
