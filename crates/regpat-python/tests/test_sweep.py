import csv
import itertools

import pandas as pd
import pytest

import regpat

CONFIG = """
trials = 12
[target.blocks]
alphabet = 3
terminals = [2, 4]
[learner.hlrp]
"""


def test_rows_are_those_of_the_commands_files(command, tmp_path):
    path = tmp_path / "small.toml"
    path.write_text(CONFIG)
    command("sweep", path, "--seed", 7, "--out", tmp_path / "out", check=True)
    rows = regpat.sweep(path, seed=7)
    assert (
        rows == regpat.sweep(str(path), set=["seed=7"], threads=1) == regpat.sweep(CONFIG, seed=7)
    )
    stored = pd.read_csv(tmp_path / "out/small/summary.csv")
    ours = pd.DataFrame(rows).dropna(axis=1)
    pd.testing.assert_frame_equal(ours, stored.dropna(axis=1), check_dtype=False)
    with (tmp_path / "out/small/trials.csv").open() as file:
        trials = [(row["hypothesis"], int(row["with_pause"])) for row in csv.DictReader(file)]
    rows = regpat.sweep(path, seed=7, per_trial=True)
    assert [(row["hypothesis"], row["with_pause"]) for row in rows] == trials


def test_a_learner_in_python_meets_the_same_targets_and_is_counted_and_judged():
    def patient(examples, patience):
        assert (examples.alphabet, examples.block_length) == ("012", 1)
        best = next(examples)
        while shorter := examples.draw(max_length=len(best) - 1, max_draws=patience):
            best = shorter
        return regpat.Pattern.from_constants(["", *best, ""]), 0.5

    learners = {
        "Patient": patient,
        "five": lambda examples: [*itertools.islice(examples, 5)] and None,
    }
    config = CONFIG + "[learner.patient]\npatience = [1, 1e6]\n"
    trials = pd.DataFrame(regpat.sweep(config, learners=learners, per_trial=True))
    assert set(trials.groupby(["terminals", "trial"]).target.nunique()) == {1}
    assert set(trials.query("patience == 1e6").verdict) == {"correct"}
    assert set(trials.query("patience == 1").verdict) != {"correct"}
    assert set(trials.query("learner == 'patient'").confidence) == {0.5}
    five = trials.query("learner == 'five'")
    assert (len(five), set(five.used), set(five.verdict)) == (24, {5}, {"gave_up"})


def test_a_learner_of_any_name_joins_without_changing_the_others():
    alone, joined = regpat.sweep(CONFIG), regpat.sweep(CONFIG, learners={"idea 1.2": next})
    assert [row["learner"] for row in joined] == ["hlrp", "idea 1.2"] * 2
    assert [row | {"cell": 0} for row in joined[::2]] == [row | {"cell": 0} for row in alone]


def test_fixed_samples_end_and_random_numbers_repeat():
    seen = []

    def watch(examples):
        seen.append((len(list(examples)), examples.random.random()))

    for _ in range(2):
        regpat.sweep(CONFIG, learners={"watch": watch}, set=["examples=[3, 8]"], trials=2)
    assert seen[:8] == seen[8:]
    assert {count for count, _ in seen} == {3, 8}
    assert len({number for _, number in seen}) == 4


def test_a_learners_mistakes_are_exceptions():
    kept = []
    with pytest.raises(ZeroDivisionError):
        regpat.sweep(CONFIG, learners={"mine": lambda examples: kept.append(examples) or 1 / 0})
    assert len(kept) == 1
    with pytest.raises(regpat.Error, match="only during a learner's call"):
        next(kept[0])
    with pytest.raises(TypeError, match="expected str or bytes, not int"):
        regpat.sweep(CONFIG, learners={"mine": lambda examples: 3})
    with pytest.raises(regpat.Error, match="hlrp"):
        regpat.sweep(CONFIG.replace("hlrp", "hlpr"))
