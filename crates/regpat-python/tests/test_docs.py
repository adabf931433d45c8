"""The examples in the manual, the README and the docstrings are true."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import regpat

PACKAGE = Path(__file__).parents[1]
MANUAL = PACKAGE.parents[1] / "docs" / "python.md"
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    if not page.exists():
        pytest.skip("a source distribution has no manual")
    return re.findall(f"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "page",
    [MANUAL, MANUAL.with_name("lists.md"), PACKAGE / "README.md"],
    ids=lambda page: page.name,
)
def test_sessions(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(session, {}, page.name, None, None)
    results = doctest.DocTestRunner(optionflags=FLAGS).run(test)
    assert results.attempted
    assert not results.failed


def test_docstrings():
    results = doctest.testmod(regpat, optionflags=FLAGS)
    assert results.attempted > 10
    assert not results.failed


def test_the_recipe_for_dask_gives_what_one_miner_does(lines, tmp_path):
    recipe, _ = blocks(MANUAL, "python")
    (tmp_path / "logs").mkdir()
    logs = [tmp_path / "logs" / f"{day}.log" for day in (1, 2)]
    for log in logs:
        log.write_bytes("".join(lines).encode())
    # Many parts, so that some start inside a stack trace.
    small, replaced = re.subn('blocksize="[^"]*"', "blocksize=5000", recipe)
    assert replaced
    (tmp_path / "recipe.py").write_text(small)
    subprocess.run([sys.executable, "recipe.py"], cwd=tmp_path, check=True, timeout=300)
    regpat.mine(logs, save=tmp_path / "whole.txt")
    assert (tmp_path / "known.txt").read_bytes() == (tmp_path / "whole.txt").read_bytes()


def test_the_recipe_for_dask_labels_every_row_of_a_frame(lines, tmp_path):
    _, recipe = blocks(MANUAL, "python")
    cells = [">90", None, *(line.rstrip("\n") for line in lines), "fire", None, None]
    frame = pd.DataFrame({"line": cells, "row": range(len(cells))}, index=range(len(cells), 0, -1))
    (tmp_path / "lines").mkdir()
    # The last part has nothing but missing cells.
    for number, part in enumerate([frame[:2], frame[2:-2], frame[-2:]]):
        part.to_parquet(tmp_path / "lines" / f"{number}.parquet")
    known = regpat.mine(lines, save=tmp_path / "known.txt")
    (tmp_path / "recipe.py").write_text(recipe)
    subprocess.run([sys.executable, "recipe.py"], cwd=tmp_path, check=True, timeout=300)
    found, expected = pd.read_parquet(tmp_path / "labelled").sort_values("row"), known.label(cells)
    assert found["row"].tolist() == list(range(len(cells)))
    assert found["id"].fillna("").tolist() == [id or "" for id in expected["id"]]
    assert found["new"].tolist() == expected["new"]
