import math
import shutil
from dataclasses import replace

import pytest

from smt import Settings, SmtError, Translator, import_moses
from smt.compat.moses_export import for_moses
from smt.formats.models.moses import read_table
from smt.runtime.job import SERIAL
from tests.fuzzing import fuzz_file
from tests.system.test_commands import TEST

WORDS = "<unk>", "<s>", "</s>", "anna", "&apos;s", "house", "home"
TINY = {
    "moses.ini": """[distortion-limit]
6
[max-phrase-length]
20
[feature]
WordPenalty
Distortion
PhraseDictionaryMemory name=Table num-features=2 table-limit=20 path=phrases
LexicalReordering type=msd-bidirectional-fe num-features=6 path=reordering
KENLM path=lm.arpa
[weight]
WordPenalty0= -1
Distortion0= 0.3
Table= 0.2 0.2
LexicalReordering0= 0.3 0.3 0.3 0.3 0.3 0.3
KENLM0= 0.5
""",
    "phrases": """annas ||| anna &apos;s ||| 0.5 0.5 ||| 0-0 0-1 ||| 2 2 1 ||| |||
annas hus ||| anna &apos;s home ||| 0.9 0.9 ||| 0-0 0-1 1-2
hus ||| house ||| 0.5 5e-1
ju |||  ||| 0.5 0 |||
""",
    "reordering": """annas hus ||| anna &apos;s home ||| 0.8 0.1 0.1 0.8 0.1 0.1
okänd ||| unknown ||| 0.8 0.1 0.1 0.8 0.1 0.1
""",
    "lm.arpa": "\\data\\\nngram 1=7\nngram 2=1\n\n\\1-grams:\n"
    + "".join(f"-1 {word}\n" for word in WORDS)
    + "\n\\2-grams:\n-0.1 anna &apos;s\n\n\\end\\\n",
}


def test_moses_regression_model_gives_its_translations_and_scores(smt, data, tmp_path):
    folder = data / "formats/moses-model"
    assert smt("import", folder / "moses.ini", "-o", tmp_path / "model").status == 0
    lines = (folder / "input.txt").read_text("utf-8").splitlines()
    expected = [
        row.split("=", 1)[1].strip()
        for row in (folder / "expected.txt").read_text("utf-8").splitlines()
        if row
    ]
    found = Translator.load(tmp_path / "model").explain(lines, Settings(pretokenized=True))
    assert [best.text for (best,) in found] == expected[:5]
    assert [best.score for (best,) in found] == pytest.approx(
        list(map(float, expected[5:])), abs=2e-3
    )


@pytest.fixture
def exported(smt, systems, tmp_path):
    systems["phrase"].save(tmp_path / "model")
    assert (
        smt("export", tmp_path / "model", "-o", tmp_path / "moses", "--text", TEST[0]).status == 0
    )
    return tmp_path / "moses"


def test_an_exported_system_scores_the_same_when_imported(systems, exported):
    lines = (exported / "input.txt").read_text("utf-8").splitlines()
    assert len(lines) == 100
    plain = for_moses(systems["phrase"], None, SERIAL)
    plain = replace(plain, reader=replace(plain.reader, from_moses=True))
    ours = plain.explain(lines, Settings(beam=100, pretokenized=True))
    theirs = import_moses(exported).explain(lines, Settings(pretokenized=True))
    assert [best.score for (best,) in theirs] == pytest.approx([b.score for (b,) in ours], abs=1e-2)


def test_export_can_tune_and_replaces_nothing(smt, exported):
    model, tuned = exported.parent / "model", exported.parent / "tuned"
    assert smt("export", model, "-o", tuned, "--dev", *TEST).status == 0
    weights = [(each / "moses.ini").read_text().split("[weight]")[1] for each in (exported, tuned)]
    assert weights[0] != weights[1]
    assert "exists already" in smt("export", model, "-o", exported).err


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[feature]", "[feature]\nOpSequenceModel path=osm", "OpSequenceModel"),
        ("wbe-msd", "hier-mslr", "type=hier-mslr"),
        ("[mapping]\n0 T 0", "[mapping]\n0 T 0\n0 G 0", "[mapping]"),
        ("num-features=4", "num-features=5", "4 weights, not 5"),
        ("reordering-table.gz", "phrase-table.gz", "line 1: expected source ||| target ||| 6"),
    ],
)
def test_what_cannot_be_imported_is_named(smt, exported, old, new, cause):
    ini = exported / "moses.ini"
    ini.write_text(ini.read_text().replace(old, new))
    status, _, err = smt("import", ini, "-o", exported.parent / "imported")
    assert status == 2
    assert cause in err


@pytest.fixture
def tiny(tmp_path):
    folder = tmp_path / "tiny"
    folder.mkdir()
    for name, text in TINY.items():
        (folder / name).write_text(text, "utf-8")
    return folder


def changed(folder, name, old, new):
    assert old in TINY[name]
    (folder / name).write_text(TINY[name].replace(old, new), "utf-8")
    return folder


def best(folder, line="annas hus"):
    return import_moses(folder).explain([line], Settings(pretokenized=True))[0][0]


def test_scores_and_links_come_from_the_three_files(tiny):
    found = best(tiny)
    assert (found.text, found.links) == ("anna 's home", [(0, 0), (0, 1), (1, 2)])
    language = -3.1 * math.log(10)
    assert found.score == pytest.approx(
        3 + 0.4 * math.log(0.9) + 0.3 * math.log(0.8) + 0.5 * language, abs=1e-4
    )


def test_an_imported_system_trusts_its_own_words_more_than_copies(tiny):
    assert 0 < best(tiny, "okända ord").confidence < best(tiny).confidence < 1


def test_max_phrase_length_is_applied(tiny):
    assert best(changed(tiny, "moses.ini", "\n20\n", "\n1\n")).text == "anna 's house"


@pytest.mark.parametrize(
    "section",
    [
        "[n-best-list]\nrun1.best100.out\n100\ndistinct",
        "[threads]\nall\n\n[v]\n0\n[cbp]\n400\n[search-algorithm]\n1",
        "[print-alignment-info-in-n-best]\ntrue\n[output-factors]\n0\n[drop-unknown]\n0",
        "[max-trans-opt-per-coverage]\n50\n[server-port]\n8080\n[use-persistent-cache]\nfalse",
    ],
)
def test_sections_that_change_no_score_are_ignored(tiny, section):
    clean = best(tiny)
    assert best(changed(tiny, "moses.ini", "[weight]", f"{section}\n[weight]")) == clean


def test_another_way_to_choose_a_translation_is_named(smt, tiny):
    changed(tiny, "moses.ini", "[weight]", "[minimum-bayes-risk]\n1\n[weight]")
    outcome = smt("import", tiny, "-o", tiny / "model")
    assert outcome.status == 0 and "[minimum-bayes-risk] is not applied" in outcome.err


def test_paths_may_start_at_the_working_folder(tiny, monkeypatch):
    clean = best(tiny)
    changed(tiny, "moses.ini", "path=", "path=tiny/")
    with pytest.raises(SmtError, match=r"no tiny/lm\.arpa, from this file's folder or the working"):
        import_moses(tiny)
    monkeypatch.chdir(tiny.parent)
    assert best(tiny) == clean


def test_a_phrase_that_moses_would_not_use_may_have_any_length(tiny):
    assert best(changed(tiny, "phrases", "ju |||", "ju " * 40 + "|||")).text == "anna 's home"


def test_a_table_is_read_as_people_save_it(tiny):
    clean = best(tiny)
    assert best(changed(tiny, "phrases", "\n", " \r\n\r\n\t")) == clean
    assert best(changed(tiny, "phrases", " ||| ", "|||")) == clean


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("moses.ini", "Distortion\n", "Distortion name=Table\n", "two features called Table"),
        ("moses.ini", "= 0.5", "= 0.5\nKENLM0= 0.1", "2 weights, not 1"),
        ("moses.ini", "= 0.5", "= 1e38", "within ±1,000,000"),
        ("moses.ini", "\n6\n", "\n1\n2\n", "distortion-limit"),
        ("moses.ini", "\n20\n", "\n0\n", "no phrase within"),
        ("phrases", "hus ||| house", "\n\n||| house", "line 5"),
        ("moses.ini", "[weight]", "[drop-unknown]\n1\n[weight]", "drop-unknown"),
        ("moses.ini", "[weight]", "[output-factors]\n1\n[weight]", "output-factors"),
        ("moses.ini", "[weight]", "[weight-file]\nsparse\n[weight]", "weight-file"),
        ("phrases", "5e-1", "-0.5", "line 3"),
        ("phrases", "0.5 5e-1", "", "line 3"),
        ("phrases", "1-2", "1-x", "line 2"),
        ("phrases", "1-2", "1-3", "'annas hus' links a word outside"),
        ("reordering", TINY["reordering"], "\n", "is empty"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(tiny, name, old, new, cause):
    with pytest.raises(SmtError, match=cause):
        import_moses(changed(tiny, name, old, new))


def test_tables_are_parsed_as_splitting_each_line_would(tiny, tmp_path):
    def use(path):
        blocks = list(read_table(path, 2))
        lines = [line.split(b"|||") for line in path.read_bytes().split(b"\n") if line.strip()]
        assert sum(len(rows.links) for rows in blocks) == len(lines)
        scores = [math.exp(score) for rows in blocks for score in rows.log_scores.flat]
        assert scores == pytest.approx([float(x) for line in lines for x in line[2].split()], 1e-4)

    fuzz_file(use, tiny / "phrases", tmp_path)


@pytest.mark.parametrize("name", ["moses.ini", "phrases", "reordering"])
def test_a_damaged_system_is_refused_or_translates(tiny, tmp_path, name):
    def use(path):
        shutil.copy(path, tmp_path / "work" / name)
        assert math.isfinite(best(tmp_path / "work", "ju annas hus okänd hus").score)

    shutil.copytree(tiny, tmp_path / "work")
    fuzz_file(use, tiny / name, tmp_path)
