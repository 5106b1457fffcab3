"""Open and save a language model of any kind: a model folder, or an ARPA file.

What only some models need is imported when it is needed, since a translator starts through here.
"""

from collections.abc import Sequence
from pathlib import Path

from smt.formats.lines import extension_of
from smt.lm.mixing import Mixture
from smt.lm.model import LanguageModel, checked_models
from smt.lm.ngram.model import NgramModel
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike, check_output, is_standard_stream
from smt.runtime.files.store import Bundle, check_model_output, load_model, save_model, unpacking
from smt.runtime.job import Job
from smt.text.splitter import CHARACTERS, check_one_split

MODEL_KIND = "language model"


def load_language_model(
    path: PathLike,
    encoding: str | None = None,
    threads: int | None = None,
    *,
    tokenize: bool = False,
    characters: bool = False,
    language: str | None = None,
) -> LanguageModel:
    """Open a model.

    Args:
        path, encoding: A model folder, or an ARPA file and its encoding if not Unicode.
        threads: How many to use.
        tokenize, characters, language: As for `train`, if the model does not say how to split text.
    """
    check_one_split(tokenize, characters)
    if Path(path).is_dir():
        with unpacking(path):
            model = model_from_bundle(load_model(path, MODEL_KIND))
    else:
        from smt.lm.ngram.arpa import read_arpa

        model = read_arpa(path, encoding, Job.current(threads), with_splitter=True)
    if tokenize:
        model.expect_raw_text(language)
    elif characters and model.splitter.unit == "words":
        model.splitter = CHARACTERS
    return model


def model_from_bundle(bundle: Bundle) -> LanguageModel:
    kind = bundle.settings["kind"]
    if kind == NgramModel.kind:
        return NgramModel.from_bundle(bundle)
    if kind == Mixture.kind:
        weights = bundle.settings["weights"]
        parts = (bundle.parts[f"model{number}"] for number in range(len(weights)))
        return Mixture([model_from_bundle(part) for part in parts], weights)
    from smt.lm.compact.model import CompactModel

    if kind == CompactModel.kind:
        return CompactModel.from_bundle(bundle)
    from smt.lm.neural.architecture import require_neural

    require_neural()
    from smt.lm.neural.model import NeuralModel

    return NeuralModel.from_bundle(bundle)


def check_destination(
    path: PathLike, inputs: Sequence[PathLike], fits_arpa: bool = True, compact: bool = False
) -> None:
    """Refuse a place where the model cannot be saved. Call it before long work."""
    if not _is_arpa(path):
        check_model_output(path, MODEL_KIND)
        if any(Path(each).resolve() == Path(path).resolve() for each in inputs):
            raise SmtError(f"cannot write {path}: it is one of the inputs")
    elif compact:
        raise SmtError("ARPA has no compact form; give -o a folder's name, or leave out --compact")
    elif fits_arpa:
        check_output(path, inputs)
    else:
        raise SmtError(
            "only n-gram models can be written as ARPA, and not stupid backoff, which gives only "
            "scores; give -o a folder's name"
        )


def save_language_model(model: LanguageModel, path: PathLike, threads: int | None = None) -> None:
    """Store a model.

    Args:
        model, path: It goes in an ARPA file if the name ends in `.arpa`, and otherwise in a folder.
        threads: How many to use.
    """
    checked_models([model])
    if _is_arpa(path):
        model = model.expanded(threads)
    check_destination(path, [], isinstance(model, NgramModel) and model.normalized)
    if _is_arpa(path) and isinstance(model, NgramModel):
        from smt.lm.ngram.arpa import write_arpa

        write_arpa(model, path, Job.current(threads), with_splitter=True)
    else:
        save_model(path, MODEL_KIND, model.to_bundle())


def _is_arpa(path: PathLike) -> bool:
    return extension_of(path) == "arpa" or is_standard_stream(path)
