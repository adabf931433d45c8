"""Columns in, and tables out."""

import pickle
import subprocess
import sys
from datetime import datetime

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
    assert labels.columns == ("id", "template", "continues", "new", "values")
    assert (labels["id"], labels["values"]) == (of_file["id"], of_file["values"])
    assert len(templates.label(column([]) if column is list else given[:0])) == 0


def test_the_rows_of_a_file_are_the_commands(command, log, reads, tmp_path):
    for path in (log, reads):
        templates = regpat.mine(path, save=tmp_path / "known.txt")
        printed = command.rows("match", "--templates", tmp_path / "known.txt", path)
        for row, expected in zip(templates.label(path, values=True), printed, strict=True):
            expected = {"continues": False, "new": False} | expected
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
        "time": pl.Datetime("us"),
        "port": pl.Float64,
        "took": pl.Float64,
        "address": pl.String,
    }
    assert (frame["took"] - frame["port"]).drop_nulls().to_list() == [0.5] * opened.count
    named = templates.extract(lines, opened, names=list("abcd"), types={"b": "integer"}).to_pandas()
    assert (list(named), named.dtypes["b"]) == (list("abcd"), "Int64")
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
    with pytest.raises(TypeError, match=r"one column of text|expected str or bytes"):
        regpat.mine(wrong)


def test_no_data_frame_library_is_needed_and_pandas_does_without_pyarrow():
    script = """
import sys, regpat
assert regpat.Pattern("a*").extract_many(["a1"])["x0"] == ["1"]
assert not {"numpy", "pandas", "polars", "pyarrow"} & set(sys.modules)
sys.modules["pyarrow"] = None
import pandas
cells, types = pandas.Series(["1 2.0", None], index=[5, 6]), {"x0": "integer", "x1": "number"}
frame = regpat.Pattern("* *").extract_many(cells, types=types).to_pandas()
assert list(frame.dtypes) == ["Int64", "Float64"] and frame["x0"][5] == 1, frame
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_results_keep_the_index_of_a_series():
    cells = pd.Series(["job 1 done", "bell", None, "job 2 done"], index=["d", "a", "a", "b"])
    templates = regpat.mine(cells)
    labels = templates.label(cells)
    for table in labels, pickle.loads(pickle.dumps(labels)), templates.extract(cells, templates[0]):
        assert table.to_pandas().index.equals(cells.index)
    assert cells.to_frame().assign(id=labels.to_pandas()["id"])["id"]["b"] == templates[0].id


def test_no_batch_changes_a_columns_type():
    mined = regpat.mine([f"2031-05-09 07:00:0{n} v=3.1{n} n={n} in {n}ms by a{n}" for n in (1, 2)])
    line = "2031-05-09 07:00:03 v=3.10 n={} in 2s by {}"
    batches = [[line.format(0.4, "a7")], [line.format("-", "\udce97")], ["fire"], []]
    for templates in mined, pickle.loads(pickle.dumps(mined)):
        tables = [templates.extract(batch, mined[0]) for batch in batches]
        assert len({table.to_arrow().schema for table in tables}) == 1
        row = [datetime(2031, 5, 9, 7, 0, 3), "3.10", 0.4, 2000, "a7"]
        assert list(tables[0].to_arrow().to_pylist()[0].values()) == row
        assert list(next(iter(tables[0])).values()) == row


def test_a_value_is_never_rounded_to_fit_its_column():
    templates, large = regpat.mine(["sent n=1", "sent n=2"]), ["", "sent n=9007199254740993"]
    with pytest.raises(regpat.Error, match=r'line 2: `9007199254740993` .* types={"n": "text"}'):
        templates.extract(large, templates[0])
    assert templates.extract(large, templates[0], types={"n": "integer"})["n"][1] == 2**53 + 1
    for wrong in {"names": ["a", "b"]}, {"types": {"m": "text"}}, {"types": {"n": "float"}}:
        with pytest.raises(regpat.Error):
            templates.extract([], templates[0], **wrong)


@pytest.mark.parametrize("column", [list, iter, pd.Series, lambda cells: pd.Series(cells).unique()])
@pytest.mark.parametrize(
    "cells",
    [
        [">90", "GATTACA"],
        ["@a", "GATTACA", "+", "IIIIIII"],
        [float("nan")],
        ["a\ud83d", pd.NA, pd.NaT],
    ],
)
def test_every_cell_is_a_line(column, cells):
    labels = regpat.mine(["bell"]).label(column(cells))
    assert labels["new"] == [isinstance(cell, str) for cell in cells]


def test_templates_are_a_table_and_are_looked_up_by_id():
    templates = regpat.mine([f"PO-{n}" for n in range(100, 199)] + ["N/A"])
    frame = pickle.loads(pickle.dumps(templates)).to_pandas()
    assert frame[["count", "share", "odd", "example"]].values.tolist() == [
        [99, 0.99, False, "PO-100"],
        [1, 0.01, True, "N/A"],
    ]
    assert [templates[id] for id in frame["id"]] == list(templates)
    assert (frame["id"][1] in templates, frame["id"][1] in templates.usual()) == (True, False)
    assert [template in templates.usual() for template in templates] == [True, False]
    with pytest.raises(KeyError):
        templates["0" * 12]


def test_a_diff_pickles_with_its_reports(tmp_path):
    diff = regpat.diff(["job 1 done"], ["job 2 done", "fatal: disk is full"])
    copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(diff))))
    assert (copy.findings, copy.markdown(all=True)) == (diff.findings, diff.markdown(all=True))
    copy.save_html(tmp_path / "diff.html")
    assert "disk is full" in (tmp_path / "diff.html").read_text()


def test_a_folder_is_labelled_file_by_file(tmp_path):
    (tmp_path / "a.log").write_text("bell\n")
    (tmp_path / "b.log").write_text("fire\n")
    (tmp_path / "core").write_bytes(b"\x7fELF\x02\x01\x01\0\0\x03")
    with pytest.warns(UserWarning, match="core") as warned:
        labels = regpat.mine(["bell"]).label(tmp_path)
    assert (labels["text"], labels["new"]) == (["bell", "fire"], [False, True])
    assert warned[0].filename == __file__


def test_learn_takes_a_folder_and_gives_the_forms_of_a_list(tmp_path):
    (tmp_path / "a.txt").write_text("PO-0007\n")
    (tmp_path / "b.txt").write_text("PO-0412\n")
    learned = regpat.learn(tmp_path, format="regex")
    assert (str(learned), learned.slots[0].form) == ("^PO-[0-9]{4}$", "[0-9]{4}")
