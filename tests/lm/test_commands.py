import json
import math
import subprocess
import sys

import pytest

from smt.lm import load_language_model, perplexities
from smt.lm.estimation.smoothing import SMOOTHERS

TEXT = "The fox is red.\nThe red fox jumped.\nI saw the red fox, I did.\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text.en").write_text(TEXT)
    return tmp_path


@pytest.fixture
def lm(smt):
    def succeed(line, *more, **options):
        outcome = smt("lm", *line.split(), *more, **options)
        assert outcome.status == 0, outcome.err
        return outcome.out

    return succeed


@pytest.mark.parametrize(
    "options",
    [
        *(f"--smoothing {name} --dev text.en" for name in SMOOTHERS),
        "--characters --order 8",
        "--compact --tokenize",
        "--tokenize --prune 0,1 --max-words 5",
        "--smoothing interpolation --lambda 0.5 --order 1",
        "--model log-linear --features word1,suffix1+tag2 --epochs 1",
        "--model feed-forward --order 3 --hidden 8 --epochs 1",
        "--model rnn --hidden 8 --epochs 1 --characters",
        "--model lstm --hidden 8 --epochs 1 --tokenize --dev text.en",
    ],
)
def test_every_command_works_on_every_model(lm, options):
    if "--model" in options:
        pytest.importorskip("torch", reason="needs the extra `neural`")
    lm(f"train text.en -o lm {options}")
    [whole] = json.loads(lm("perplexity lm text.en --json"))
    lines = [line.split("\t") for line in lm("score lm text.en").splitlines()]
    assert sum(int(line[2]) for line in lines) == whole["tokens"]
    mean = sum(float(line[0]) for line in lines) / whole["tokens"]
    assert 10**-mean == pytest.approx(whole["perplexity"], rel=1e-3)
    assert perplexities([load_language_model("lm")], "text.en")[0].tokens == whole["tokens"]
    assert 2 ** whole["cross_entropy"] == pytest.approx(whole["perplexity"])
    first, second = json.loads(lm("predict lm The -n 2 --json"))
    key = "probability" if whole["normalized"] else "score"
    assert first[key] >= second[key] > 0
    samples = lm("sample lm -n 3 --prefix I --seed 4").splitlines()
    assert [line[0] for line in samples] == ["I"] * 3


def test_scores_keep_in_step_with_the_lines(lm):
    lm("train text.en -o lm")
    lines = [json.loads(x) for x in lm("score lm --words --json", stdin=b"\nThe owl").splitlines()]
    assert [[word for word, _ in x["words"]] for x in lines] == [["</s>"], ["The", "owl", "</s>"]]
    assert [line["unknown_tokens"] for line in lines] == [0, 1]
    expected = pytest.approx(load_language_model("lm").score("The owl") / math.log(10))
    assert lines[1]["log10_probability"] == expected
    assert sum(score for _, score in lines[1]["words"]) == expected


def test_a_pipe_gets_each_answer_at_once(lm):
    lm("train text.en -o lm")
    lm("score lm text.en")
    command = [sys.executable, "-m", "smt", "lm", "score", "lm"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for line, tokens in (b"I\n", b"2"), (b"The red fox jumped far\n", b"6"):
            process.stdin.write(line)
            process.stdin.flush()
            assert process.stdout.readline().split()[2] == tokens


def test_raw_text_scores_alike_from_a_folder_and_from_arpa(lm, folder):
    lm("train text.en -o lm --tokenize")
    lm("convert lm -o lm.arpa")
    comment, rest = (folder / "lm.arpa").read_text().split("\n", 1)
    assert comment == "# smt splits text into tokens en"
    (folder / "theirs.arpa").write_text(rest)
    expected = lm("score lm text.en --words")
    assert "\tthe " in expected
    assert lm("score lm.arpa text.en --words") == expected
    assert lm("score theirs.arpa text.en --words --tokenize") == expected


@pytest.mark.parametrize("smoothing", ["katz", "maximum-likelihood"])
def test_each_words_score_is_printed_as_python_would(lm, smoothing):
    lm(f"train text.en -o lm --smoothing {smoothing}")
    model, line = load_language_model("lm"), 'The red "owl\\ på-en-mycket-lång-rad fox'
    scores = model.token_log_probabilities(model.encode_block(line.encode())) / math.log(10)
    pairs = list(zip([*line.split(), "</s>"], scores.tolist()))
    printed = lm("score lm --words", stdin=line.encode()).split("\t")[-1]
    assert printed == " ".join(f"{word} {score:.4f}" for word, score in pairs) + "\n"
    assert json.loads(lm("score lm --words --json", stdin=line.encode()))["words"] == [
        [word, pytest.approx(score, abs=1e-6) if math.isfinite(score) else None]
        for word, score in pairs
    ]


def test_models_side_by_side_with_their_warnings(lm):
    lm("train text.en -o stupid --smoothing stupid-backoff")
    lm("train text.en -o mle --smoothing maximum-likelihood")
    table = lm("perplexity stupid mle -", stdin=b"The owl\n")
    assert table.splitlines()[2].split()[:2] == ["mle", "inf"]
    assert "stupid: stupid backoff gives scores" in table
    assert "mle: tokens with probability 0: 1" in table


def test_the_texts_encoding_is_not_applied_to_the_model(lm, smt, folder):
    (folder / "old.sv").write_text("på ön\n", "cp1252")
    lm("train old.sv -o lm.arpa --encoding cp1252")
    assert lm("score lm.arpa old.sv --encoding cp1252").split()[-1] == "0"
    (folder / "old.arpa").write_text((folder / "lm.arpa").read_text("utf-8"), "cp1252")
    assert "smt lm convert" in smt("lm", "predict", "old.arpa").err
    lm("convert old.arpa -o lm --encoding cp1252")
    assert lm("predict lm på").split()[0] == "ön"


def test_tags_from_a_file(smt, folder):
    pytest.importorskip("torch", reason="needs the extra `neural`")
    command = ["lm", "train", "text.en", "-o", "lm", "--model", "log-linear", "--tags", "tags"]
    (folder / "tags").write_text("fox\tN\r\n\r\nNew York\tN\r\nthe DET \r\n")
    assert "3 of 11 words have a tag" in smt(*command).err
    (folder / "tags").write_text("N fox\nDET the\n")
    assert "list each word first" in smt(*command).err


def test_mixing(lm, folder):
    (folder / "other.en").write_text("an owl flew\n")
    lm("train text.en -o a")
    lm("train other.en -o b.arpa --order 2")
    lm("mix a b.arpa --dev other.en -o owls.arpa")
    lm("mix a b.arpa --weights 9,1 -o foxes")
    assert [lm(f"predict {name} -n 1").split()[0] for name in ("owls.arpa", "foxes")] == [
        "an",
        "The",
    ]


@pytest.mark.parametrize(
    "listing",
    [
        "fox\r\n\r\nowl\r\n",
        "fox owl",
        "fox\t12\nowl 3\n",
        " 12 fox\n  3 owl\n",
        " 5 \n 2 fox\n 3 owl\n",
    ],
)
def test_a_fixed_vocabulary(lm, folder, listing):
    (folder / "words").write_text(listing)
    lm("train text.en -o lm --vocabulary words")
    assert load_language_model("lm").vocabulary.words == ["fox", "owl"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train text.en -o text.en", "not a model"),
        ("train text.en -o lm --smoothing magic", "choose from"),
        ("train text.en -o lm --alpha 1", "has no alpha"),
        ("train text.en -o lm --epochs 2", "does not apply"),
        ("train text.en -o lm --prune a,b", "takes numbers"),
        ("train text.en -o lm --tokenize --characters", "not both"),
        ("train text.en -o lm.arpa --model lstm", "only n-gram models"),
        ("train text.en -o lm.arpa --smoothing stupid-backoff", "only scores"),
        ("train text.en -o lm --model log-linear --tags text.en", "line 1: expected a word and"),
        ("perplexity text.en", "and then a text"),
        ("score text.en text.en", "not a model"),
        ("mix a b -o c", "either --dev"),
    ],
)
def test_mistakes(smt, folder, line, message):
    outcome = smt("lm", *line.split())
    assert outcome.status == 2
    assert message in outcome.err
    assert [path.read_text() for path in folder.iterdir()] == [TEXT]


def test_without_torch_ngrams_work_and_networks_say_what_to_install(smt, lm, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    lm("train text.en -o lm")
    assert "pip install" in smt("lm", "train", "text.en", "-o", "net", "--model", "lstm").err
    check = "import sys, smt.lm.loading, smt.lm.report; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


@pytest.mark.parametrize(
    ("options", "fallback", "kenlm"),
    [("-o lm", 1, 0), ("-o lm.arpa --order 1", 1, 1), ("-o lm --order 1 --smoothing katz", 0, 0)],
)
def test_fallback_discounts_and_what_kenlm_cannot_read_get_a_line(smt, options, fallback, kenlm):
    err = smt("lm", "train", "-", *options.split(), stdin=b"a b\na c\n").err
    assert err.count("fallback discounts (0.5, 1.0, 1.5)") == fallback
    assert err.count("cannot read a model of order 1") == kenlm


def test_converting_to_the_compact_form_and_back(lm, smt):
    lm("train text.en -o lm.arpa")
    lm("convert lm.arpa -o compact --compact")
    lm("convert compact -o whole")
    assert [load_language_model(name).kind for name in ("compact", "whole")] == [
        "compact n-gram",
        "n-gram",
    ]
    assert lm("score compact text.en") == lm("score whole text.en") == lm("score lm.arpa text.en")
    refusal = smt("lm", "convert", "whole", "-o", "other.arpa", "--compact")
    assert refusal.status == 2
    assert "ARPA has no compact form" in refusal.err
