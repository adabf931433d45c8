"""However a log is cut and sent around, its miners give what `mine` does."""

import copy
import itertools
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import regpat
from regpat import Miner


def sent(miner):
    return pickle.loads(pickle.dumps(miner))


def test_lines_one_at_a_time_with_templates_in_between(log, lines):
    miner = Miner()
    assert len(miner.templates()) == 0
    for number, line in enumerate(lines, 1):
        miner.add(line if number % 2 else line.encode())
        if number % 500 == 0:
            assert miner.templates() == regpat.mine(lines[:number])
    assert miner.templates() == Miner(log).templates() == regpat.mine(log)


@pytest.mark.parametrize("parts", [2, 7, 1000])
def test_parts_that_are_cut_anywhere_merge_into_the_whole(lines, parts):
    in_trace = next(at for at, line in enumerate(lines) if line.startswith("\tat"))
    cuts = sorted([0, in_trace, *random.Random(1).sample(range(len(lines)), parts - 2), len(lines)])
    miners = [sent(Miner(lines[start:end])) for start, end in itertools.pairwise(cuts)]
    before = [pickle.dumps(miner) for miner in miners]
    halves = [sent(Miner.merged(half)) for half in (miners[: parts // 2], miners[parts // 2 :])]
    assert Miner.merged(halves).templates() == regpat.mine(lines)
    assert [pickle.dumps(miner) for miner in miners] == before


def test_single_lines_can_be_dealt_in_any_way(lines):
    shuffled = random.Random(1).sample(lines, len(lines))
    miners = [sent(Miner(shuffled[hand::5], single_lines=True)) for hand in range(5)]
    assert Miner.merged(miners).templates() == regpat.mine(lines, single_lines=True)


def test_known_templates_go_through_a_pickle(lines):
    known = regpat.mine([*lines[:20], "bell"])
    first, second = (Miner(part, templates=known) for part in (lines[:900], lines[900:]))
    assert first.merge(sent(second)).templates() == regpat.mine(lines, templates=known)


def test_copies_are_apart_and_a_miner_can_take_itself():
    miner = Miner(["bell"])
    twin = copy.copy(miner)
    assert (miner.merge(miner).templates()[0].count, twin.templates()[0].count) == (2, 1)


def test_unlike_miners_and_reads_are_refused(reads):
    with pytest.raises(regpat.Error, match="differ in their field"):
        Miner().merge(Miner(field="msg"))
    with pytest.raises(regpat.Error, match=r"for sequences, call regpat\.mine"):
        Miner(reads)


def test_the_lines_before_an_exception_are_kept():
    miner = Miner()
    with pytest.raises(TypeError, match="expected str or bytes, not int"):
        miner.add_many(["bell", "bell", 3, "bell"])
    assert miner.templates()[0].count == 2


def test_threads_share_a_miner():
    miner, lines = Miner(), [f"job {n} done" for n in range(20_000)]

    def feed(_):
        miner.add_many(lines)
        for line in lines:
            miner.add(line)
        miner.templates()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(feed, range(4)))
    assert [template.count for template in miner.templates()] == [160_000]


def test_a_damaged_pickle_is_an_exception(lines):
    state = Miner(lines).__getstate__()
    whole = pickle.dumps(Miner(lines))
    start = whole.index(state)
    for at in range(len(state)):
        damaged = bytearray(whole)
        damaged[start + at] ^= 1 << at % 8
        with pytest.raises(regpat.Error, match="stored miner"):
            pickle.loads(damaged)
        with pytest.raises((pickle.UnpicklingError, EOFError)):
            pickle.loads(whole[:at])


def test_a_pickle_of_version_1_opens(stored):
    miner = stored("miner-1.pickle")
    miner.add("\tat store.Sink.put(Sink.java:9)")
    assert [(t.template, t.count) for t in miner.templates()] == [
        ("job * started", 40),
        ("job * failed\\njava.io.IOException: full", 1),
    ]


def test_the_miners_of_release_0_2_keep_their_lines_their_options_and_a_cut_trace(stored):
    miners = stored("miners-0.2.0.pickle")
    whole = Miner.merged([miners["first half"], miners["second half"]]).templates()
    assert [(t.template, t.count, t.example) for t in whole] == [
        ("served port=* took=* from *", 60, "served port=8000 took=0.5 from 10.0.0.0"),
        ("door * opened", 6, "door annex opened"),
        ("café is busy", 4, "café is busy"),
        ("caf\\xE9 is shut", 2, "caf\udce9 is shut"),
        ("job * failed\\njava.io.IOException: full", 1, "job 7 failed\njava.io.IOException: full"),
        ("bell", 0, ""),
    ]
    of_field = miners["field"].merge(Miner(['{"msg":"job 9 done"}'], field="msg")).templates()
    assert (of_field[0].template, of_field[0].count, of_field.without_field) == ("job * done", 6, 1)
    single = miners["single lines"].merge(Miner(single_lines=True)).templates()
    assert [template.count for template in single] == [1, 1, 1]
