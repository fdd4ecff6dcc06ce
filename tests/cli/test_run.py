import json
import re
import signal
import subprocess
import sys
from importlib.metadata import version

import psutil
import pytest

from cryptoenergy.results.folder import find_runs
from cryptoenergy.results.journal import read_journal
from cryptoenergy.studies.plan import PLAN_FILE

COMMAND = (sys.executable, "-m", "cryptoenergy")
QUICK = ("--target", "host", "--lead-in", "0", "--window", "0.01")


def cli(folder, *words):
    return subprocess.run([*COMMAND, *words], cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("--provider IAIK --alg AES/CBC/PKCS5Padding", "cryptoenergy providers add IAIK iaik_jce.jar"),
        ("--provider Concrypt --alg AES", "Conscrypt"),
        ("--provider BC --alg AES/GCM/NoPading", "AES/GCM/NoPadding"),
        ("--provider BC --alg AES/GCM/NoPadding --key-size 100", "128, 192 or 256"),
        ("--provider SC --alg Ed25519 --target host", "No cell can run"),
        ("--alg AES --target host --meter monsoon", "need a phone"),
        ("--study modern --alg DES --target host", "modern has no algorithm"),
        ("--resume --target host", "nothing to resume"),
        ("", "--alg"),
    ],
)
def test_bad_input_exits_2_with_the_next_step_and_leaves_nothing(tmp_path, words, advice):
    done = cli(tmp_path, "run", *words.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert advice in done.stderr
    assert "Traceback" not in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_help_loads_no_heavy_library(tmp_path):
    done = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "pandas", "scipy", "matplotlib", "pydantic"}


def test_the_version_is_the_installed_one(tmp_path):
    assert cli(tmp_path, "--version").stdout == f"cryptoenergy {version('cryptoenergy')}\n"


def test_a_dry_run_names_the_platforms_provider_and_the_payload_that_fits(tmp_path):
    words = "run --alg RSA/ECB/PKCS1Padding --op encrypt --key-size 512 --target host --dry-run --format json"
    listing = json.loads(cli(tmp_path, *words.split()).stdout)
    (cell,) = listing["cells"]
    assert (cell["provider"], cell["size_bytes"], cell["available"]) == ("SunJCE", 64 - 11, True)
    assert listing["estimated_s"] > 0
    assert list(tmp_path.iterdir()) == []


def heed_ctrl_c():
    """A shell's background job ignores it, and so would its children."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_keeps_its_rounds_leaves_no_jvm_and_resumes(tmp_path, sent):
    words = ["run", "--alg", "SHA-256", "--rounds", "4", *QUICK]
    with subprocess.Popen(
        [*COMMAND, *words], cwd=tmp_path, stderr=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c
    ) as process:
        next(line for line in process.stderr if line.startswith("Round 1 "))
        while not (children := psutil.Process(process.pid).children()):
            pass
        process.send_signal(sent)
        assert "Traceback" not in process.stderr.read()
    _, alive = psutil.wait_procs(children, timeout=10)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in alive)
    (run,) = find_runs([tmp_path / "cryptoenergy-results"])
    assert 1 <= len(run.finished_rounds()) < 4
    first = run.windows(1)
    (cell,) = json.loads(cli(tmp_path, "run", "--resume", "--format", "json").stdout)["cells"]
    assert (cell["n"], cell["key_bits"]) == (4, None)
    assert (run.finished_rounds(), run.windows(1)) == ([1, 2, 3, 4], first)


def test_a_process_is_given_its_own_cells_keys_and_makes_none(tmp_path):
    words = "run --alg SHA256withECDSA,Ed25519 --op verify --rounds 1"
    assert cli(tmp_path, *words.split(), *QUICK).returncode == 0
    (run,) = find_runs([tmp_path / "cryptoenergy-results"])
    given = [re.findall(r"^key\.([^=]+)", (part / PLAN_FILE).read_text(), re.MULTILINE) for part in run.parts(1)]
    assert sorted((ids[0], len(ids)) for ids in given if ids) == [("EC-256", 2), ("Ed25519-256", 2)]
    assert not any(read_journal(part).of("key") for part in run.parts(1))
