"""The encoder: its plumbing on a tiny random network, and its links on a real one."""

import json
import pickle
from itertools import islice

import numpy as np
import pytest

from smt import Corpus, SmtError
from smt.align import Aligner, Encoder
from smt.align.encoder.model import _windows
from smt.evaluate.alignment.aer import score_links
from smt.formats.lines import read_lines
from smt.formats.links.files import read_alignments
from smt.runtime.job import SERIAL

transformers = pytest.importorskip("transformers", reason="needs the extra `encoder`")

WORDS = [f"w{number}" for number in range(60)]
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A network that knows only which words are the same, with a window of 12 subwords."""
    import torch

    torch.manual_seed(0)
    path = tmp_path_factory.mktemp("encoder")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##s", *WORDS]
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=64,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=16,
    )
    network = transformers.BertModel(config)
    network.embeddings.position_embeddings.weight.data *= 0.1
    network.save_pretrained(path)
    transformers.BertTokenizer({piece: n for n, piece in enumerate(pieces)}).save_pretrained(path)
    return path


@pytest.fixture(scope="module")
def encoder(folder):
    return Encoder(folder)


def test_vectors_are_those_of_each_sentence_alone(folder, encoder):
    import torch

    lines = ["w1 w2s w3", "", "w4", "w5 zzz \u200b w6 w7"]
    encoded = encoder.encode(Corpus.from_lines(lines), SERIAL)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    network = transformers.AutoModel.from_pretrained(folder)
    for number in 0, 2, 3:
        given = tokenizer(lines[number].replace("\u200b", "[UNK]"), return_tensors="pt")
        with torch.no_grad():
            expected = network(**given, output_hidden_states=True).hidden_states[2][0, 1:-1]
        assert encoded.sentence(number)[0] == pytest.approx(expected.numpy(), abs=0.02)
    assert encoded.sentence(0)[1].tolist() == [0, 1, 3]


@pytest.mark.parametrize("length", [0, 1, 12, 13, 18, 19, 100])
def test_windows_give_each_subword_once_and_with_context(length):
    windows = list(_windows(np.array([5, 5 + length]), 12))
    assert [n for *_, first, stop in windows for n in range(first, stop)] == [*range(5, 5 + length)]
    for start, end, first, stop in windows:
        assert end - start == min(length, 12)
        assert (start == 5 or first - start >= 3) and (end == 5 + length or end - stop >= 3)


def test_one_long_pair_needs_no_corpus(encoder):
    source, target = WORDS[:40], WORDS[20:40] + WORDS[:20]
    pair = [" ".join(source)], [" ".join(word.upper() for word in target)]
    links = Aligner.train(*pair).align(*pair, encoder=pickle.loads(pickle.dumps(encoder)))
    assert links[0] == [(n, (n + 20) % 40) for n in range(40)]


def test_only_the_most_doubtful_pairs_are_encoded(encoder, monkeypatch, caplog):
    sources, targets = ["a b"] * 50 + ["", "w1 w2 w3 w4 w5"], ["x y"] * 50 + ["x", "w5 w4 w3 w2 w1"]
    aligner, read, encode = Aligner.train(sources[:50], targets[:50]), [], encoder.encode
    monkeypatch.setattr(
        encoder, "encode", lambda text, job: read.extend(text.lines()) or encode(text, job)
    )
    caplog.set_level("INFO")
    plain, guided = (
        aligner.explain(sources, targets, **how) for how in ({}, {"encoder": encoder, "encode": 1})
    )
    assert read == [sources[-1], targets[-1]] and "1 most doubtful of 51" in caplog.text
    assert list(guided.links) == [*list(plain.links)[:-1], [(n, 4 - n) for n in range(5)]]
    assert guided.scores.tolist() == plain.scores.tolist()


def test_the_commands_take_an_encoder(smt, folder, tmp_path):
    (source := tmp_path / "a.sv").write_text("w1 w2 w3\nw4 w5\n")
    (target := tmp_path / "a.en").write_text("w3 w2 w1\nw5 w4\n")
    (gold := tmp_path / "gold").write_text(expected := "0-2 1-1 2-0\n0-1 1-0\n")
    for how in ["--save", tmp_path / "saved"], ["--load", tmp_path / "saved", "--threads", 1]:
        done = smt("align", source, target, "--encoder", folder, *how)
        assert (done.status, done.out) == (0, expected)
    done = smt(
        "compare",
        "--gold",
        gold,
        "--text",
        source,
        target,
        "--models",
        "ibm1",
        "--encoder",
        folder,
        "--json",
    )
    assert {each["name"]: each["aer"] for each in json.loads(done.out)["systems"]}["encoder"] == 0
    assert smt("train", source, target, "--encoder", folder, "-o", tmp_path / "model").status == 0
    assert "only to --encoder" in smt("align", source, target, "--encode", 5).err
    assert "needs --encoder" in smt("compare", "--text", source, target, "--models", "encoder").err


def test_what_is_no_encoder_is_refused(tmp_path):
    with pytest.raises(SmtError, match="no such folder"):
        Encoder(tmp_path / "missing")
    with pytest.raises(SmtError, match="cannot load the encoder"):
        Encoder(tmp_path)


def test_a_models_own_code_is_never_run(tmp_path):
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(SmtError, match="custom code"):
        Encoder(tmp_path)
    assert not (tmp_path / "ran").exists()


def test_a_real_encoder_halves_the_errors_on_a_hundred_pairs(data):
    sides = [[*islice(read_lines(data / f"align/da-en/dev.{s}"), 105)] for s in ("src", "en")]
    gold, aligner = read_alignments(data / "align/da-en/dev.links").marked, Aligner.train(*sides)
    plain, guided = (
        score_links(aligner.align(*sides, encoder=e), gold).aer for e in (None, MINILM)
    )
    assert guided < 9 and guided < plain / 2
