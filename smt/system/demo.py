"""Train the zero-order noisy channel on the shipped sample, and show what it does."""

from collections.abc import Iterator
from importlib.resources import files

from smt.evaluate.grid import AlignmentGrid
from smt.evaluate.translation import score_translations
from smt.system.settings import Settings
from smt.system.training.pipeline import train_translator
from smt.text.parallel import ParallelCorpus

UNSEEN = "Så varför minskar inte vi våra utsläpp?"
_SHOWN = 3


def sample(name: str) -> list[str]:
    """The lines of `train.sv`, `train.en`, `test.sv` or `test.en`."""
    return (files("smt.corpora") / "sample" / name).read_text("utf-8").splitlines()


def demo() -> Iterator[str]:
    """The demo's report, a paragraph at a time."""
    corpus = ParallelCorpus.from_lines(sample("train.sv"), sample("train.en"))
    translator = train_translator(corpus, system="word", languages=("sv", "en"))
    sources, references = sample("test.sv"), sample("test.en")
    yield f"Trained on {len(corpus):,} model-written pairs. It has seen none of these sentences."
    shown = [*sources[:: len(sources) // _SHOWN][:_SHOWN], UNSEEN]
    for source, (best,) in zip(shown, translator.explain(shown, Settings())):
        left = [source[start:end] for start, end in best.source_spans]
        right = [best.text[start:end] for start, end in best.target_spans]
        language, channel, _ = translator.log_probabilities(source, best.text)
        yield (
            f"x: {source}\ny: {best.text}\n"
            f"ln P(y) = {language:.1f}, ln P(x | y) = {channel:.1f}\n\n"
            f"{AlignmentGrid(left, right, best.links)}"
        )
    rows = [f"BLEU on the {len(sources)} held-out pairs, which are far easier than real text:"]
    for name, settings in {
        "noisy channel, beam search": Settings(),
        "noisy channel, greedy search": Settings(search="greedy"),
        "direct model": Settings(direct=True),
    }.items():
        hypotheses = translator.translate(sources, settings)
        (bleu,) = score_translations(hypotheses, references, metrics=["bleu"])
        rows.append(f"{bleu.score:6.1f}  {name}")
    yield "\n".join(rows)
