import csv
import shutil
import subprocess

import pandas as pd
import pytest

import cryptoenergy as api
from cryptoenergy.reports import sentences, units
from cryptoenergy.reports.formats import run_ending
from cryptoenergy.reports.spreadsheet import to_csv
from tests.command import cryptoenergy
from tests.synthetic import large_matrix, matrix, write_run

AWKWARD = ["[a]|b_c & 5% $x$ #{\\input}~^", "*<b>@someone</b>*\n`x`\x1b[2J", '=1+1 é 漢 ð -- "q"']


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (units.energy(1.234e-6), "1.23 µJ"),
        (units.energy(9.996e-4), "1.00 mJ"),
        (units.energy(-0.05), "-50.0 mJ"),
        (units.energy(0), "0 J"),
        (units.energy(float("nan")), "NA"),
        (units.duration(1234.5), "1234 s"),
        (units.size(16384), "16 KiB"),
        (units.size(16385), "16385 B"),
        (units.p_value(0.0499), "0.049"),
    ],
)
def test_units(written, expected):
    assert written == expected


@pytest.mark.parametrize(
    ("effect", "energy", "time"),
    [
        (0.77, "SC uses 23% less energy than BC", "SC takes 23% less time than BC"),
        (1.5, "SC uses 50% more energy than BC", "SC takes 50% more time than BC"),
        (12, "SC uses 12 times as much energy as BC", "SC takes 12 times as long as BC"),
        (0.001, "SC uses 99.9% less energy than BC", "SC takes 99.9% less time than BC"),
        (1, "SC and BC are equivalent in energy, within 5%", "SC and BC are equivalent in time, within 5%"),
    ],
)
def test_verdicts_in_words(tmp_path, effect, energy, time):
    write_run(tmp_path, effects={"SC": effect}, noise=0.0005)
    assert [sentences.verdict(each).partition(" (")[0] for each in api.compare(api.load(tmp_path))] == [energy, time]


def test_a_run_of_one_cell_still_ends_with_a_table_and_a_sentence(tmp_path):
    write_run(tmp_path, matrix(["BC"], ["SHA-256"], ["digest"], [None]), noise=0)
    lines = run_ending(api.load(tmp_path)).splitlines()
    assert lines[3].split() == ["BC", "SHA-256", "digest", "100", "B", "2.00", "µJ", "±0.0%", "1.00", "µs", "10"]
    assert lines[-2] == "BC SHA-256 digest 100 B uses 2.00 µJ (modelled) and takes 1.00 µs per operation."
    assert "not a phone" in lines[-1]


def test_csv_defuses_formulas_and_leaves_numbers_alone():
    frame = pd.DataFrame({"=name": ["=1+1", " @x", "-a", "plain"], "mixed": [-1.5, "+1", None, 2]})
    assert list(csv.reader(to_csv(frame).splitlines())) == [
        ["'=name", "mixed"],
        ["'=1+1", "-1.5"],
        ["' @x", "'+1"],
        ["'-a", ""],
        ["plain", "2"],
    ]


def test_labels_stay_text_in_markdown_and_on_the_terminal(tmp_path):
    from markdown_it import MarkdownIt

    write_run(tmp_path, matrix(AWKWARD))
    page = MarkdownIt().enable("table").render(cryptoenergy("compare", tmp_path, "--format", "markdown").out)
    assert page.count("<tr>") == 8
    assert "<td>[a]|b_c &amp; 5% $x$ #{\\input}~^</td>" in page
    assert not any(each in page for each in ("<b>", "<em>", "<code>", "@someone"))
    assert "\x1b" not in cryptoenergy("compare", tmp_path).out


def test_labels_stay_text_in_latex(tmp_path):
    write_run(tmp_path, matrix(AWKWARD))
    out = cryptoenergy("compare", tmp_path, "--format", "latex").out
    assert r"{[}a{]}$|$b\_c \& 5\% \$x\$ \#\{\textbackslash{}input\}\textasciitilde{}\textasciicircum{}" in out
    assert "é (U+6F22)" in out and "not a phone" in out


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_with_no_package(tmp_path):
    write_run(tmp_path, [*matrix(AWKWARD), *large_matrix(96)], noise=0.04)
    tables = cryptoenergy("compare", tmp_path, "--format", "latex").out
    (tmp_path / "paper.tex").write_text(f"\\documentclass{{article}}\\begin{{document}}\n{tables}\n\\end{{document}}\n")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout[-1000:]
    assert "Float too large" not in done.stdout
