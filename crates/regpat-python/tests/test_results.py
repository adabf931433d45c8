"""Python and the command give equal results."""

import gzip
import html
import pickle
import random

import pytest

import regpat
from regpat import Pattern


def assert_has(result, fields):
    """Each of the JSON's fields is an attribute, with its value."""
    if isinstance(fields, dict) and not isinstance(result, dict):
        for name, value in fields.items():
            assert_has(getattr(result, name), value)
    elif isinstance(fields, list):
        for item, value in zip(result, fields, strict=True):
            assert_has(item, value)
    else:
        assert result == fields


def test_mine_takes_every_form_of_lines(command, log, lines, tmp_path):
    packed, second = tmp_path / "first.log.gz", tmp_path / "second.log"
    cut = lines.index("\n", 100)
    packed.write_bytes(gzip.compress("".join(lines[:cut]).encode()))
    second.write_text("".join(lines[cut:]), encoding="utf-16", newline="\r\n")
    expected = command.json("mine", log)
    assert len(expected) == 4
    with log.open(encoding="utf-8") as text, log.open("rb") as binary:
        forms = [log, [packed, second], text, binary, lines, (line.rstrip("\n") for line in lines)]
        forms += [["".join(lines)], ["\ufeff" + lines[0], *lines[1:], None]]
        for form in forms:
            assert_has(regpat.mine(form), expected)


def test_mine_takes_the_options(command, log, tmp_path):
    found = regpat.mine(log, values=True, top=3, single_lines=True, format="log", threads=1)
    options = ["--values", "--top", 3, "--single-lines", "--format", "log"]
    assert_has(found, command.json("mine", log, *options))
    regpat.mine(log, top=1, save=tmp_path / "a.txt", html=tmp_path / "a.html")
    command("mine", log, "--save", tmp_path / "b.txt", "--html", tmp_path / "b.html")
    for end in ("txt", "html"):
        assert (tmp_path / f"a.{end}").read_bytes() == (tmp_path / f"b.{end}").read_bytes()


def test_a_field_is_mined_and_lines_without_it_are_told_of():
    with pytest.warns(UserWarning, match="without the field were mined whole: 1"):
        found = regpat.mine(['{"msg":"job 1 done"}', '{"msg":"job 2 done"}', "{}"], field="msg")
    assert (found[0].pattern, found.without_field) == ("job * done", 1)
    assert pickle.loads(pickle.dumps(found)).match('{"msg":"job 3 done"}').values == ("3",)


def test_known_templates_are_kept_and_widened(tmp_path):
    known = regpat.mine(["door north opened", "bell"], save=tmp_path / "known.txt")
    doors = [f"door {name} opened" for name in ("south", "east", "annex")]
    for start in (known, tmp_path / "known.txt"):
        found = regpat.mine(doors, templates=start)
        assert [t.pattern for t in found] == ["door * opened", "bell"]
        assert found[found[0].former_ids[0]] == found[0]
        assert found[0].former_ids == (known.match("door north opened").template.id,)


def test_reads_are_mined_and_learned_from(command, reads):
    expected = command.json("mine", reads)
    assert expected[0]["template"] == "*GATTACAGGCTTCA*"
    with reads.open() as file:
        assert_has(regpat.mine(file), expected)
    assert_has(regpat.mine(reads), expected)
    assert_has(regpat.learn(reads), command.json("learn", reads))


def test_learn_gives_the_json(command, tmp_path):
    path = tmp_path / "names"
    path.write_text("".join(f"scan_{n:04}.tiff\n" for n in range(0, 900, 7)) + "\nnotes\n")
    assert regpat.learn(path).strays.lines == (regpat.Place(str(path), 131),)
    assert_has(regpat.learn(path), command.json("learn", path))
    assert_has(regpat.learn(path, tolerate=0.1), command.json("learn", path, "--tolerate", 0.1))
    assert str(regpat.learn(path, tolerate=0.1, format="log")) == "scan_<*>.tiff"
    path.write_text("\n".join(Pattern("*012*21*").sample(300)))
    assert_has(regpat.learn(path), command.json("learn", path))


def test_no_pattern_is_an_exception_with_the_closest():
    with pytest.raises(regpat.NoPatternError, match="avoids the negatives") as raised:
        regpat.learn(["job 1 ok", "job 2 ok"], negatives=["bell", "job 1 ok"])
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.closest, error.matched_negatives[0].line) == ("job * ok", 2)


def test_the_forms_of_a_list_avoid_negatives_in_a_regex():
    ids = [f"PO-{n * 1999:05}" for n in range(50)]
    assert str(regpat.learn(ids, negatives=["PO-123"], format="regex")) == "^PO-[0-9]{5}$"


def test_diff_gives_the_json_the_report_and_the_page(command, log, lines, tmp_path):
    new = tmp_path / "new.log"
    kept = [line for line in lines if "busy" not in line]
    new.write_text("".join(kept) + "fatal: no route\n", encoding="utf-8")
    found = regpat.diff(log, new, html=tmp_path / "a.html")
    assert [finding.kind for finding in found.findings] == ["new", "gone"]
    assert_has(found, command.json("diff", log, new))
    report = command("diff", log, new, "--markdown", "--html", tmp_path / "b.html")
    assert found.markdown() == report.stdout
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()
    assert regpat.diff(iter(lines), [*kept, "fatal: no route"]).findings == found.findings
    assert regpat.diff(regpat.mine(lines), new).findings[0].lines == (len(kept) + 1,)
    assert len(regpat.diff([log, log], new).old) == 2
    assert found
    assert not regpat.diff(log, lines)


def test_templates_are_saved_loaded_and_pickled(log, lines, tmp_path):
    mined = regpat.mine(log)
    mined.save(tmp_path / "known.txt")
    labels = mined.label(lines, values=True).to_dict()
    assert pickle.loads(pickle.dumps(mined)) == mined
    for copy in (regpat.Templates.load(tmp_path / "known.txt"), pickle.loads(pickle.dumps(mined))):
        assert [(t.id, t.count, t.slots) for t in copy] == [(t.id, t.count, t.slots) for t in mined]
        assert copy.label(lines, values=True).to_dict() == labels


def test_the_templates_that_release_0_2_pickled_keep_their_values_and_label(stored):
    templates = stored("templates-0.2.0.pickle")
    served, address = templates[0], templates[0].slots[2]
    assert (served.count, served.example) == (30, "served port=8000 took=0.5 from 10.0.0.0")
    assert (address.distinct, len(address.values), address.role) == (30, 10, None)
    assert (served.drawing, served.first, served.mate) == (None, None, None)
    labels = templates.label(["served port=1 took=2 from 10.0.0.9", "bell", "fire"])
    assert labels["id"] == [served.id, templates[1].id, None]


def test_a_file_of_plain_patterns_sees_each_line_alone_also_after_a_pickle(tmp_path):
    (tmp_path / "plain.txt").write_text("job * failed\n\\tat *\n")
    loaded = regpat.Templates.load(tmp_path / "plain.txt")
    for templates in (loaded, pickle.loads(pickle.dumps(loaded))):
        labels = templates.label(["job 1 failed", "\tat a.Sink.put(Sink.java:9)"])
        assert labels["template"] == ["job * failed", "\\tat *"]


def test_bytes_that_are_not_utf8_survive():
    raw = [b"caf\xe9 %d open" % n for n in (1, 2)]
    mined = regpat.mine(raw)
    assert mined[0].example.encode(errors="surrogateescape") == raw[0]
    assert regpat.mine([line.decode(errors="surrogateescape") for line in raw]) == mined
    assert Pattern("* open").extract(raw[0]) == (b"caf\xe9 1",)
    assert Pattern("* open").extract(mined[0].example) == ("caf\udce9 1",)
    assert Pattern("* open").extract_many(raw)["x0"] == ["caf\udce9 1", "caf\udce9 2"]
    assert Pattern("* open").extract_many(raw).to_polars()["x0"][0] == r"caf\xe9 1"


def test_a_notebook_shows_the_page_and_a_logs_text_stays_text(tmp_path):
    attack = ['"><script>alert(1)</script>']
    for result in (regpat.mine(attack), regpat.diff(["bell"], attack)):
        result.save_html(tmp_path / "page.html")
        frame = result._repr_html_()
        assert frame.count("<") == 4
        page = html.unescape(frame.split('srcdoc="')[1].split('"')[0])
        assert page == (tmp_path / "page.html").read_text(encoding="utf-8")
        assert "<script>alert" not in page


def test_a_pattern_matches_extracts_and_prints():
    pattern = Pattern.parse(b"job * took *")
    assert pattern == Pattern(pattern) == pickle.loads(pickle.dumps(pattern))
    assert {pattern: 1}["job * took *"] == 1
    assert pattern.constants == ("job ", " took ", "")
    assert pattern.extract("\x1b[1mjob\x1b[0m 4 took 2 s\r\n") == ("4", "2 s")
    assert Pattern("bell").match("bell")
    assert not pattern.match("JOB 4 took 2 s")
    assert pattern.extract("JOB é took 2 s", ignore_case=True) == ("é", "2 s")
    assert Pattern("*GATTACA*").extract("CCGATAACATT", errors=1) == ("CC", "TT")
    assert Pattern("*GATTACA*").extract(b"AATGTAATCGG", both_strands=True) == (b"CC", b"TT")
    assert f"{pattern:log}|{pattern:>13}" == "job <*> took <*>| job * took *"


def test_a_pattern_compares_and_samples_as_the_command_does(command):
    pattern = Pattern("*01*10*")
    assert_has(pattern.compare("*11*"), command.json("compare", pattern, "*11*"))
    for options, arguments in [
        ({}, ""),
        ({"seed": 5, "length": (5, 9), "errors": 0.1}, "--seed 5 --length 5-9 --errors 0.1"),
        ({"alphabet": "012", "frequencies": [1, 2, 3]}, "--alphabet 012 --frequencies 1,2,3"),
        ({"alphabet": "01", "markov": [[9, 1], [3, 7]]}, "--alphabet 01 --markov 9,1/3,7"),
        ({"gaps": 3, "junk": 0.2}, "--gaps 3 --junk 0.2"),
        ({"mean_gap": 8}, "--gaps geometric:8"),
    ]:
        printed = command("sample", pattern, *arguments.split()).stdout
        assert pattern.sample(**options) == printed.splitlines()


def test_reads_have_roles_a_structure_and_options_for_cutadapt():
    rng = random.Random(1)

    def bases(count):
        return "".join(rng.choices("ACGT", k=count))

    wells, linker = [bases(8) for _ in range(24)], "GTGGCCGATGTTTCGC"
    found = regpat.mine([rng.choice(wells) + bases(10) + linker + bases(50) for _ in range(1000)])
    assert [slot.role for slot in found[0].slots] == ["barcode", "umi", "insert"]
    assert (found[0].slots[0].barcodes, found[0].mate) == (24, None)
    assert found.read_structure() == "8B10M16S+T"
    assert found.cutadapt_options() == ["-g", "^N{8}N{10}" + linker]


def test_the_templates_of_mates_have_their_mate_and_their_share_of_it(tmp_path):
    for mate in (1, 2):
        reads = Pattern("*").sample(300, alphabet="ACGT", length=50, seed=mate)
        (tmp_path / f"R{mate}.fa").write_text("".join(f">r{n}\n{r}\n" for n, r in enumerate(reads)))
    templates = regpat.mine(tmp_path)
    assert (templates.to_dict()["mate"], templates.to_dict()["share"]) == ([1, 2], [1, 1])
    assert templates[0].id == templates[1].id
    assert templates[1] in templates


def test_why_gives_what_the_command_does_for_a_folder(command, tmp_path):
    (tmp_path / "build.log").write_text("$ make\ncart.c:9: error: no tax\n", encoding="utf-8")
    (tmp_path / "core").write_bytes(b"\x7fELF\x02\x01\x01\0\0\x03")
    with pytest.warns(UserWarning, match="core"):
        found = regpat.why(tmp_path)
    assert found.failed
    assert found.findings[0].step == regpat.Step(1, "$ make")
    assert_has(found, command.json("why", tmp_path))
    assert not regpat.why(["all is well"])
