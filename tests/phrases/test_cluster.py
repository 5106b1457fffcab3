"""Real worker processes, on loopback, count what threads count."""

import numpy as np
import pytest

from smt.lm import train_ngram
from smt.lm.estimation import counts
from smt.phrases import suffixes
from smt.runtime.workspace import workspace
from smt.text.corpus import Corpus
from tests.lm.naive import zipf_lines
from tests.phrases.test_parts import linked_pairs
from tests.phrases.test_table import table_of

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client():
    from experiments.cluster import local_cluster

    with local_cluster(2) as cluster:
        yield cluster.client


def on_workers(client, compute):
    with distributed.get_task_stream(client) as tasks, workspace(scheduler=client):
        result = compute()
    assert len({task["worker"] for task in tasks.data}) == 2
    return result


def test_workers_give_the_same_phrase_table(client, monkeypatch):
    monkeypatch.setattr(suffixes, "TOKENS_IN_A_PART", 50)
    pairs = linked_pairs(100)
    np.testing.assert_equal(on_workers(client, lambda: table_of(pairs)), table_of(pairs))


def test_workers_give_the_same_language_model(client, monkeypatch):
    monkeypatch.setattr(counts, "PARTITION_TOKENS", 200)
    text = Corpus.from_lines(zipf_lines(400))
    spread = on_workers(client, lambda: train_ngram(text))
    assert spread.tables.keys.tobytes() == train_ngram(text).tables.keys.tobytes()
