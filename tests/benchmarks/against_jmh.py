"""Time per operation beside JMH's, on the same JVM with the same flags: python -m tests.benchmarks.against_jmh"""

import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from cryptoenergy import session
from cryptoenergy.providers import jvm, registry
from cryptoenergy.providers.maven import fetch
from cryptoenergy.results.journal import read_journal
from cryptoenergy.results.samples import load_samples
from cryptoenergy.studies.cell import Cell
from cryptoenergy.studies.plan import PLAN_FILE
from cryptoenergy.studies.study import Study

JMH = {
    "org.openjdk.jmh:jmh-core:1.37": "dc0eaf2bbf0036a70b60798c785d6e03a9daf06b68b8edb0f1ba9eb3421baeb3",
    "org.openjdk.jmh:jmh-generator-annprocess:1.37": "6a5604b5b804e0daca1145df1077609321687734a8b49387e49f10557c186c77",
    "net.sf.jopt-simple:jopt-simple:5.0.4": "df26cc58f235f477db07f753ba5a3ab243ebe5789d9f89ecf68dd62ea9a66c28",
    "org.apache.commons:commons-math3:3.6.1": "1e56d7b058d28b65abd256b8458e3885b674c1d588fa43cd7d1cbb9c7ef2b308",
}
# JMH's defaults would take 100 minutes for these cells. Each fork still warms up for longer than any of ours.
JMH_OPTIONS = ("-f", "3", "-wi", "4", "-w", "1s", "-i", "2", "-r", "1s", "-bm", "avgt", "-tu", "s")
CELLS = (
    Cell("BC", "AES/CTR/NoPadding", "encrypt", 192, 4096),
    Cell("SC", "DESede/CBC/PKCS5Padding", "decrypt", 168, 1024),
    Cell("SunJCE", "AES/CTR/NoPadding", "decrypt", 256, 200_000),
    Cell("Conscrypt", "AES/GCM/NoPadding", "decrypt", 128, 1024),
    Cell("BC", "ChaCha20-Poly1305", "encrypt", 256, 65536),
    Cell("SunJCE", "HmacSHA512", "mac", 512, 100),
    Cell("SC", "SHA-1", "digest", None, 100),
    Cell("BC", "SHA3-256", "digest", None, 16384),
    Cell("SunRsaSign", "SHA256withRSA", "sign", 2048, 100),
    Cell("BC", "SHA256withECDSA", "verify", 256, 100),
    Cell("SC", "RSA/ECB/PKCS1Padding", "encrypt", 2048, 100),
    Cell("BC", "Ed25519", "sign", 256, 1024),
)


def jmh_forks(run, cell, libraries, work):
    """Seconds per operation in each fork. JMH gets none of the flags that hurry the warm-up."""
    plan = next(part for part in run.parts(1) if read_journal(part).windows[0].cell == 0) / PLAN_FILE
    jars = [work / "classes", *libraries, *registry.resolve(cell.provider, "host").jars]
    options = ["-p", f"planFile={plan}", "-jvmArgs", " ".join(jvm.JVM_FLAGS), "-rf", "json", "-rff", work / "out.json"]
    command = [jvm.java(), "-cp", jvm.class_path(jars), "org.openjdk.jmh.Main", *JMH_OPTIONS, *options]
    subprocess.run(command, check=True, capture_output=True)
    forks = json.loads((work / "out.json").read_text())[0]["primaryMetric"]["rawData"]
    return [statistics.mean(fork) for fork in forks]


def require_all(records):
    if reasons := [f"{record.cell}: {record.unavailable}" for record in records if record.unavailable]:
        raise SystemExit("\n".join(reasons))


def main():
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        libraries = [jvm.ENGINE_JAR, *(fetch(*jar) for jar in JMH.items())]
        source = Path(__file__).parent / "jmh/peer/OneCell.java"
        subprocess.run(["javac", "-cp", jvm.class_path(libraries), "-d", work / "classes", source], check=True)
        require_all(session.preview(Study("joint", CELLS), session.Setup("host")).cells)
        runs, first, spent = [], [], []
        for cell in CELLS:
            started = time.monotonic()
            runs.append(session.measure(Study("alone", (cell,)), target="host", results=work))
            spent.append(time.monotonic() - started)
            first.append(jmh_forks(runs[-1], cell, libraries, work))
        joint = load_samples([session.measure(Study("joint", CELLS), target="host", results=work)])
        second = [jmh_forks(run, cell, libraries, work) for run, cell in zip(runs, CELLS, strict=True)]
        alone = np.array([load_samples([run])["time_s"].median() for run in runs])
    together = joint.groupby(["provider", "algorithm"])["time_s"].median()
    peer = np.median(np.hstack([first, second]), axis=1)
    ratios = {
        "alone": alone / peer,
        "in a study": np.array([together[cell.provider, cell.algorithm] for cell in CELLS]) / peer,
        "JMH against itself": np.median(first, axis=1) / np.median(second, axis=1),
    }
    gaps = pd.DataFrame(ratios, index=list(map(str, CELLS))) - 1
    print((100 * gaps).assign(jmh_us=1e6 * peer, alone_s=spent).round(2).to_string())
    for name, column in gaps.abs().items():
        print(f"{name}: median gap {column.median():.1%}, worst {column.max():.1%}")
    print(f"one cell alone: median {statistics.median(spent):.1f} s, worst {max(spent):.1f} s")


if __name__ == "__main__":
    main()
