import csv
from dataclasses import replace

import pytest

from cryptoenergy.errors import InputError
from cryptoenergy.paths import PROFILES
from cryptoenergy.studies.cell import Cell
from cryptoenergy.studies.files import built_in_studies, dump_study, load_study
from cryptoenergy.studies.tasks import task_for


@pytest.fixture
def load(tmp_path):
    def load(text, target_kind="host"):
        (tmp_path / "mine.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_study(tmp_path / "mine.toml", target_kind)

    return load


def published(name):
    with (PROFILES / "published" / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_montenegro2017_has_the_papers_cells_and_dsa_paramgen():
    rows = published("montenegro2017-medians.csv")
    paper = {(row["provider"], row["algorithm"], row["operation"], row["key_bits"]) for row in rows}
    cells = load_study("Montenegro2017", "host").cells
    ours = {(cell.provider, cell.algorithm, cell.operation, str(cell.key_bits or "")) for cell in cells}
    assert len(paper) == 240
    assert ours == paper | {
        (name, "DSA", "paramgen", bits) for name in ("BC", "SC", "IAIK") for bits in ("1024", "2048")
    }
    assert sum(cell.provider == "AndroidBC" for cell in load_study("montenegro2017", "android").cells) == 82


def test_gonzalez2015_has_the_papers_cells():
    ours = {
        (c.algorithm, c.operation, str(c.key_bits or ""), str(c.size_bytes))
        for c in load_study("gonzalez2015", "host").cells
    }
    rows = published("gonzalez2015-times.csv")
    assert {(row["algorithm"], row["operation"], row["key_bits"], row["size_bytes"]) for row in rows} <= ours


@pytest.mark.parametrize("name", ["montenegro2017", "gonzalez2015", "bolot", "montoya2020", "toldinas2010", "modern"])
def test_a_built_in_study_asks_only_for_what_applies_and_survives_a_round_trip(load, name):
    assert name in built_in_studies()
    study = load_study(name, "android")
    assert not [str(cell) for cell in study.cells if "unavailable" in task_for(0, cell, study).fields]
    assert load(dump_study(study), "android") == study


def test_groups_inherit_lists_and_take_providers_by_target(load):
    text = """
        providers = ["BC"]
        android_providers = ["AndroidBC"]
        operations = "mac"
        algorithms = ["HmacSHA256"]
        [[cells]]
        sizes = [16]
        [[cells]]
        android_providers = ["androidkeystore"]
        key_stores = ["strongbox"]
    """
    assert load(text).cells == (Cell("BC", "HmacSHA256", "mac", None, 16),)
    assert [(cell.provider, cell.key_store) for cell in load(text, "android").cells] == [
        ("BC", "software"),
        ("AndroidBC", "software"),
        ("androidkeystore", "strongbox"),
    ]


def test_a_study_can_build_on_a_built_in_one_and_take_a_folder(load, tmp_path):
    (tmp_path / "photos/old").mkdir(parents=True)
    (tmp_path / "photos/a.jpg").write_bytes(bytes(300))
    (tmp_path / "photos/old/b.jpg").write_bytes(bytes(45))
    study = load('base = "toldinas2010"\nproviders = ["SC"]\ninput = "photos"\nuntil_battery_percent = 20')
    built_in = load_study("toldinas2010", "host")
    assert study.cells == tuple(replace(cell, provider="SC", size_bytes=345) for cell in built_in.cells)
    assert (study.name, study.input_path, study.until_battery_percent) == ("mine", tmp_path / "photos", 20)


def test_a_file_saved_on_windows_reads_the_same(load):
    text = 'rounds = 3\nalgorithms = ["SHA-256"]\n'
    assert load(text.replace("\n", "\r\n").encode("utf-8-sig")) == load(text)


def test_a_number_in_quotes_is_a_number(load):
    assert load('rounds = "3"\nalgorithms = ["AES"]').rounds == 3


def test_keys_are_read_in_any_letter_case(load):
    typed = 'Rounds = 3\n[[Cells]]\nALGORITHMS = ["AES"]\nKey-Sizes = [128]\n'
    assert load(typed) == load(typed.lower().replace("-", "_").replace("aes", "AES"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('algorithm = ["AES"]', "Unknown key `algorithm`. Did you mean algorithms"),
        ('[[cells]]\nalgorithms = ["AES"]\n[[cells]]\nkeysizes = [1]', "number 2: Unknown key `keysizes`.*key_sizes"),
        ('[[cells]]\nalgorithms = ["AES"]\nrounds = 3', "Move it above the first"),
        ('algorithms = ["AES"]\nrounds = "ten"', "`rounds` must be a whole number"),
        ('algorithms = ["AES"]\nrounds = true', "`rounds` must be a whole number"),
        ('algorithms = ["AES"]\noutlier_factor = nan', "`outlier_factor` must be from"),
        ('algorithms = ["AES"]\nuntil_battery_percent = 0', "must be from 5 to 99"),
        ('algorithms = ["AES"]\nsizes = [[1]]', "`sizes` must be a list"),
        ('algorithms = ["AES"]\ninput = "nowhere"', "nowhere does not exist"),
        ('algorithms = ["AES"]\nandroid_providers = ["AndroidBC"]', "on the host target"),
        ('base = "bolt"', "Did you mean bolot"),
        ('algorithms = ["AES"]\nrounds = 3\nRounds = 4', "`rounds` is given twice"),
        ("cells = 3", r"\[\[cells\]\]"),
        ("", "names no algorithm"),
        ("algorithms = [AES]", "not valid TOML.*line 1"),
        ('algorithms = ["AES"]'.encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_a_fault_is_named_with_its_file(load, text, message):
    with pytest.raises(InputError, match=f"mine.toml: .*{message}"):
        load(text)


def test_an_unknown_study_gets_the_nearest_name():
    with pytest.raises(InputError, match="Did you mean montenegro2017"):
        load_study("montenegro", "host")
