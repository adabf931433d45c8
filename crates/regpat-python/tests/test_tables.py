"""Columns in, and tables out."""

import subprocess
import sys

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import regpat
from regpat import Pattern

COLUMNS = {
    "list": list,
    "polars": pl.Series,
    "polars categories": lambda items: pl.Series(items, dtype=pl.Categorical),
    "polars slice": lambda items: pl.Series(["other", *items])[1:],
    "pandas": pd.Series,
    "pandas objects": lambda items: pd.Series(items, dtype=object),
    "pandas categories": lambda items: pd.Series(items, dtype="category"),
    "arrow": pa.array,
    "arrow slice": lambda items: pa.array(["other", *items], pa.large_string())[1:],
    "arrow bytes": lambda items: pa.array(items, pa.binary()),
    "arrow chunks": lambda items: pa.chunked_array([[], items[:7], [], items[7:]], pa.string()),
}


@pytest.mark.parametrize("column", COLUMNS.values(), ids=COLUMNS)
def test_every_kind_of_column_is_read_as_its_lines(column, log, lines):
    given = column([line.rstrip("\n") or None for line in lines])
    templates = regpat.mine(log)
    assert regpat.mine(given) == regpat.Miner(given).templates() == templates
    assert regpat.mine(given, values=True) == regpat.mine(log, values=True)
    labels, of_file = templates.label(given, values=True), templates.label(log, values=True)
    assert labels.columns == ("id", "template", "continues", "values")
    assert (labels["id"], labels["values"]) == (of_file["id"], of_file["values"])
    assert len(templates.label(column([]) if column is list else given[:0])) == 0


def test_the_rows_of_a_file_are_the_commands(command, log, reads, tmp_path):
    for path in (log, reads):
        templates = regpat.mine(path, save=tmp_path / "known.txt")
        printed = command.rows("match", "--templates", tmp_path / "known.txt", path)
        for row, expected in zip(templates.label(path, values=True), printed, strict=True):
            expected = {"continues": False} | expected
            assert row | {"values": row["values"] or []} == {name: expected[name] for name in row}
    found = Pattern("*GATTACAGG*").extract_many(reads, errors=1)
    printed = command.rows("match", "*GATTACAGG*", "--errors", 1, reads)
    assert [(r["header"], [r["x0"], r["x1"]], r["errors"]) for r in found] == [
        (r["header"], r["values"], r["errors"]) for r in printed
    ]


def test_each_item_gets_one_row_whatever_it_holds():
    templates = regpat.mine(["job 1 done", "job 2 done"])
    items = ["job 3 done\nbell", None, "", "fire\r\n", "job 4 done\n\n", "a\rb", "job 5 done"]
    labels = templates.label(items, values=True)
    assert labels["values"] == [["3"], None, None, None, ["4"], None, ["5"]]
    assert templates.extract(items, templates[0])["number"] == [3, None, None, None, 4, None, 5]
    assert Pattern("*").extract_many(["a", None, ""])["x0"] == ["a", None, ""]


def test_values_get_their_slots_names_and_types(lines):
    templates = regpat.mine(lines)
    opened = next(template for template in templates if "opened" in template.template)
    table = templates.extract(pl.Series(lines), opened.id)
    frame = table.to_polars()
    assert dict(frame.schema) == {
        "time": pl.String,
        "port": pl.Int64,
        "took": pl.Float64,
        "address": pl.String,
    }
    assert (frame["took"] - frame["port"]).drop_nulls().to_list() == [0.5] * opened.count
    assert table.to_pandas().dtypes["port"] == "Int64"
    assert table.to_arrow().to_pydict() == frame.to_dict(as_series=False) == table.to_dict()
    assert templates.extract(lines, opened, typed=False).to_polars().schema["port"] == pl.String
    labels = templates.label(lines, values=True)
    labels.to_arrow().validate(full=True)
    assert labels.to_pandas()["id"].isna().sum() == lines.count("\n")


def test_a_slot_does_not_take_the_name_of_a_files_column(tmp_path):
    path = tmp_path / "log"
    path.write_text("bell\nstopped at line=7\nstopped at line=9\n")
    templates = regpat.mine(path)
    table = templates.extract(path, templates[0])
    assert (table["line"], table["line_"]) == ([2, 3], [7, 9])


@pytest.mark.parametrize("column", [pl.Series, pd.Series, pa.array])
def test_a_column_without_a_type_is_blank(column):
    assert regpat.mine(["bell"]).label(column([None, None]))["id"] == [None, None]


@pytest.mark.parametrize("wrong", [pl.Series([1]), pl.DataFrame({"a": ["x"]}), pd.Series([0.5])])
def test_only_a_column_of_text_will_do(wrong):
    with pytest.raises(TypeError, match="one column of text"):
        regpat.mine(wrong)


def test_no_data_frame_library_is_needed_and_pandas_does_without_pyarrow():
    script = """
import sys, regpat
assert regpat.Pattern("a*").extract_many(["a1"])["x0"] == [1]
assert not {"numpy", "pandas", "polars", "pyarrow"} & set(sys.modules)
sys.modules["pyarrow"] = None
import pandas
frame = regpat.Pattern("* *").extract_many(pandas.Series(["1 2.0", None])).to_pandas()
assert list(frame.dtypes) == ["Int64", "Float64"] and frame["x0"][0] == 1, frame
"""
    subprocess.run([sys.executable, "-c", script], check=True)
