import pytest

import regpat

LOG = [f"2031-05-09 14:{n // 60:02}:{n % 60:02} INFO served /items/{n}" for n in range(600)]
LOG[400] = "2031-05-09 14:06:40 ERROR pool 3 is exhausted"


def test_mining_takes_the_records_between_two_times():
    (served,) = regpat.mine(iter(LOG), since="14:05", until="14:06", values=True)
    assert served.count == 60
    assert (served.first, served.last) == ("2031-05-09T14:05:00", "2031-05-09T14:05:59")
    assert served.slots[0].range == ("2031-05-09 14:05:00", "2031-05-09 14:05:59")


def test_a_log_is_split_at_a_time():
    assert [found.lines for found in regpat.diff(LOG, split="14:05").findings] == [(401,)]
    assert regpat.why(LOG, since="14:05")
    assert not regpat.why(LOG, until="14:05")


def test_a_time_that_cannot_be_used_is_refused():
    with pytest.raises(regpat.Error, match="no times"):
        regpat.mine(["job 4 done"], since="14:05")
    with pytest.raises(regpat.Error, match="either a new log or a time"):
        regpat.diff(LOG, LOG, split="14:05")
