import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cryptoenergy import tabular
from cryptoenergy.errors import InputError
from cryptoenergy.tabular import find_column, numbers, read_table


def table(tmp_path, text, **options):
    (tmp_path / "t.csv").write_bytes(text.encode())
    return read_table(tmp_path / "t.csv", **options)


@pytest.mark.parametrize(
    "text",
    [
        "app,energy_j\na,1.5\nb,1234.25\n",
        "\ufeffAPP,Energy (J)\r\na,1.5\r\nb,1234.25",
        "app;energy_j\ra;1,5\r;\rb;1.234,25\r",
        "app\tenergy j\na\t1,5\nb\t1\xa0234,25\n",
        'app,energy_j\n"a", 1.5 \nb,"1,234.25"\n',
        "sep=;\napp;energy_j;\na;1.5;\nb;1234.25;\n;;\n",
        "Results, first try\n\napp,energy_j\na,1.5\nb,1234.25\n",
        "Rows,2\nBy,Ada\napp,energy_j\na,1.5\nb,1234.25\n",
        'app,energy_j,""\na,1.5,1\nb,1234.25,2\n',
        "app,energy_j\na,1.5 J\nb,1234.25J\n",
        "app,energy\n,J\na,1.5\nb,1234.25\n",
        "app,energy_j\na,1.5\napp,energy_j\nb,1234.25\nTotal,1235.75\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    frame = table(tmp_path, text)
    assert list(frame[find_column(frame, "app")]) == ["a", "b"]
    assert list(numbers(frame, find_column(frame, "energy_j"))) == [1.5, 1234.25]


def test_a_unit_other_than_the_columns_own_is_not_dropped(tmp_path):
    frame = table(tmp_path, "app,energy_j\na,1.5\nb,12 mJ\n")
    with pytest.raises(InputError, match="line 3: energy_j '12 mJ' is not a number"):
        numbers(frame, "energy_j")


@given(
    rows=st.lists(
        st.tuples(st.text('bcdé,;" ', max_size=8), st.floats(allow_nan=False, allow_infinity=False)), min_size=1
    ),
    dialect=st.sampled_from([(",", "."), (";", "."), (";", ","), ("\t", ".")]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    title=st.sampled_from(["", "A title\n\n"]),
)
def test_what_a_csv_writer_writes_comes_back(tmp_path_factory, rows, dialect, quoting, title):
    text = io.StringIO()
    cells = [(f"x{name}x", repr(value).replace(".", dialect[1])) for name, value in rows]
    csv.writer(text, delimiter=dialect[0], quoting=quoting).writerows([("name", "value"), *cells])
    frame = table(tmp_path_factory.mktemp("table"), title + text.getvalue())
    assert list(frame["name"]) == [name for name, _ in cells]
    assert list(numbers(frame, "value")) == [value for _, value in rows]


def test_a_first_row_without_numbers_is_data(tmp_path):
    frame = table(tmp_path, "app,runs,energy\na,,\nb,2,n/a\nc,3,4\n")
    assert list(frame["app"]) == ["a", "b", "c"]
    np.testing.assert_array_equal(frame["energy"], [np.nan, np.nan, 4])


def test_other_columns_settle_a_doubtful_mark(tmp_path):
    assert list(table(tmp_path, "a;b\n0,5;1.234\n0,7;900\n")["b"]) == [1234, 900]
    assert list(table(tmp_path, "a;b\n0.5;1.234\n0.7;900\n")["b"]) == [1.234, 900]


def test_text_columns_stay_as_written(tmp_path):
    frame = table(tmp_path, "Label,x\n1.10,1\n1.1,2\nnull,3\n", text_columns=["label"])
    assert list(frame["Label"]) == ["1.10", "1.1", "null"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('app,x\na,"1,234"\nb,900\n', "line 2: x '1,234' has a comma that could mark decimals or thousands"),
        ("app,x\na,1\n\nb,about 2\n", "line 4: x 'about 2' is not a number"),
        ("app,x\na,1\nb,2,5\n", "line 3 has 3 fields"),
        ("app,x,x\na,1,2\n", "2 columns that match"),
        ("app,y\na,1\n", "no column 'x'. Its columns: app, y"),
        ("1,2\n3,4\n", "no header"),
        ("app,x\n", "no rows"),
        ("\n\n", "no table"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        frame = table(tmp_path, text)
        numbers(frame, find_column(frame, "x"))


def test_another_encoding_and_too_large_a_file_are_refused(tmp_path, monkeypatch):
    (tmp_path / "t.csv").write_text("app,x\né,1\n", encoding="utf-16")
    with pytest.raises(InputError, match="Save it as CSV UTF-8"):
        read_table(tmp_path / "t.csv")
    monkeypatch.setattr(tabular, "MAX_TABLE_BYTES", 5)
    with pytest.raises(InputError, match="over the limit"):
        read_table(tmp_path / "t.csv")


def test_a_real_table_with_bare_decimal_commas(real):
    frame = read_table(real / "runs/cryptoconsumption_aes.csv")
    assert list(numbers(frame, find_column(frame, "consumption"))[:3]) == [1, 1, 0]
