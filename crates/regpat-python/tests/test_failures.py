"""Errors, Ctrl-C and the GIL."""

import signal
import sqlite3
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import regpat
from regpat import Pattern

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals and named pipes")


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("absent.log", None, FileNotFoundError),
        ("blank.log", b"\n\n", regpat.Error),
        ("cut.fastq", b"@r\nACGT\n+\n", regpat.Error),
        ("broken.gz", b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\x07", regpat.Error),
    ],
)
def test_errors_have_the_commands_messages(command, tmp_path, name, content, kind):
    path = tmp_path / name
    if content is not None:
        path.write_bytes(content)
    for job in (regpat.mine, regpat.learn):
        with pytest.raises(kind) as raised:
            job(path)
        assert command(job.__name__, path).stderr == f"error: {raised.value}\n"


def test_a_folder_is_mined_if_it_has_text(tmp_path):
    with pytest.raises(regpat.Error, match="there is no text in it"):
        regpat.mine(tmp_path)
    (tmp_path / "a.log").write_text("bell\n", encoding="utf-8")
    assert regpat.mine(tmp_path)[0].template == "bell"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: regpat.mine([]), "empty or blank"),
        (lambda: regpat.mine(["a"], threads=0), "threads must be from 1"),
        (lambda: regpat.mine(["a"], top=0), "top must be at least 1"),
        (lambda: regpat.mine(["a"], format="sed"), "no format `sed`, only `pattern`"),
        (lambda: regpat.mine(["a"], field="msg"), "no line has the field `msg`"),
        (lambda: regpat.mine(["a"]).extract(["a"], "0" * 12), "no template has the id"),
        (lambda: regpat.learn(["0110", "1011"], learner="lrp"), "length"),
        (lambda: regpat.learn(["a b"], tolerate=1), "below 1"),
        (lambda: regpat.diff(["a"], [Path("a"), Path("b")]), "only one new log"),
        (lambda: Pattern("a\\q"), "malformed pattern"),
        (lambda: Pattern("a*").match("a", errors=-1), "errors must be from 0"),
        (lambda: Pattern("x*").format("cutadapt"), "no adapter"),
        (lambda: Pattern("*ACGT*").format("read-structure"), "mine the reads"),
        (lambda: regpat.learn(["ACGTA", "ACGTC"], format="cutadapt"), "mine the reads"),
        (lambda: regpat.mine(["ACGT"], input="fasta"), 'with input="lines"'),
        (lambda: Pattern("a*").compare("b", alphabet="ac"), "not in the alphabet"),
        (lambda: Pattern("a*b").sample(length=5, gaps=2), "cannot be used with"),
    ],
)
def test_a_wrong_option_is_named(call, message):
    with pytest.raises(regpat.Error, match=message):
        call()


def test_one_string_is_neither_lines_nor_a_path():
    with pytest.raises(TypeError, match=r"pathlib\.Path"):
        regpat.mine("server.log")


def test_saving_destroys_nothing_and_is_refused_before_the_lines_are_read(log):
    before = log.read_bytes()
    for option in ("save", "html"):
        lines = iter(["only looked at, as it may be a path", "bell"])
        with pytest.raises(regpat.Error, match="choose another name"):
            regpat.mine(lines, **{option: log})
        assert (log.read_bytes(), list(lines)) == (before, ["bell"])
    known = log.with_name("known.txt")
    regpat.mine(log, save=known)
    for lines in (known, known.parent):
        with pytest.raises(regpat.Error, match="one of the files to mine"):
            regpat.mine(lines, save=known)


def test_an_iterator_runs_on_the_callers_thread_and_its_exception_comes_through():
    database = sqlite3.connect(":memory:")
    numbers = "with recursive n(i) as (select 1 union all select i + 1 from n limit 200000)"
    rows = database.execute(f"{numbers} select 'job ' || i || ' done' from n")
    assert regpat.mine(line for (line,) in rows)[0].count == 200_000
    database.close()
    with pytest.raises(ZeroDivisionError):
        regpat.mine(f"job {1 // (200_000 - n)} done" for n in range(300_000))


@posix
def test_other_threads_run_during_a_call(tmp_path):
    # The call cannot end unless the other thread gets the GIL to write.
    pipe = tmp_path / "pipe"
    subprocess.run(["mkfifo", pipe], check=True)
    for job in (regpat.mine, lambda path: regpat.Miner(path).templates()):
        writer = threading.Timer(0.05, pipe.write_text, ["bell\n"])
        writer.start()
        assert job(pipe)[0].pattern == "bell"
        writer.join()


@posix
@pytest.mark.parametrize(
    "call",
    [
        "regpat.mine(itertools.repeat('job 1 done'))",
        "regpat.Miner(itertools.repeat('job 1 done'))",
        "regpat.learn(pathlib.Path('/dev/stdin'))",
        "regpat.Miner(pathlib.Path('/dev/stdin'))",
        "regpat.Pattern('*01*').sample(10**12)",
        "regpat.sweep(config, trials=10**6)",
        "regpat.sweep(config, learners={'slow': lambda _: time.sleep(600)})",
    ],
)
def test_ctrl_c_ends_a_call_and_its_work(call):
    script = f"""
import itertools, os, pathlib, signal, threading, time, regpat
signal.signal(signal.SIGINT, signal.default_int_handler)
config = "[target.blocks]\\nalphabet = 4\\nterminals = 12\\n[learner.likelihood]"
threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    {call}
except KeyboardInterrupt:
    busy = True
    while busy:
        before = time.process_time()
        time.sleep(0.1)
        busy = time.process_time() - before > 0.005
    raise SystemExit(42)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE) as process:
        try:
            assert process.wait(timeout=60) == 42
        finally:
            process.kill()


def test_the_command_has_the_binarys_statuses(command, log):
    assert command("--version").stdout == f"regpat {regpat.__version__}\n"
    cases = [("match", "*job*", log), ("match", "none", log), ("match", "*", "absent"), ("--no",)]
    assert [command(*case).returncode for case in cases] == [0, 1, 2, 2]


@posix
def test_the_command_ends_on_a_closed_pipe_and_on_ctrl_c(command):
    def start(*args):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            [*command.start, *args],
            bufsize=0,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            **pipes,
        )

    with start("sample", "*01*", "--count", "1000000000") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (0, b"")
    for args, status in [(("match", "*"), -signal.SIGINT), (("mine", "--follow"), 0)]:
        with start(*args) as process:
            process.stdin.write(b"bell\n")
            assert process.stdout.readline() == b"bell\n"
            process.send_signal(signal.SIGINT)
            assert (process.wait(60), process.stderr.read()) == (status, b"")
            assert (b"template" in process.stdout.read()) == ("--follow" in args)
