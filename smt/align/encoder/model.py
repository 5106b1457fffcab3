"""A pretrained encoder: a vector for each subword of a sentence, from one of its middle layers."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from os import fspath
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from smt.runtime.arrays import Float32s, Int32s, Int64s, offsets_of, ranges
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike
from smt.runtime.job import Job
from smt.runtime.pytorch import best_device, has_bfloat16, require_torch, use_threads
from smt.text.corpus import Corpus
from smt.text.sentences import Sentences

_DEPTH = 7 / 12  # Higher layers know more of the sentence, and less of the word.
_LONGEST_WORD = 32  # Subwords. The rest of such a word would tell nothing more.
_QUIET = {"disable": True}
_BATCH = {"cpu": 1024, "cuda": 16_384}  # Subwords.


class Encoded(NamedTuple):
    """Some sentences' subwords."""

    vectors: Float32s
    words: Int64s  # Where each word's subwords start, and the last one's end.
    sentences: Int64s  # Likewise, each sentence's words.

    def sentence(self, number: int) -> tuple[Float32s, Int64s]:
        """Its vectors, and where among those each word starts."""
        edges = self.words[self.sentences[number] : self.sentences[number + 1] + 1]
        return self.vectors[edges[0] : edges[-1]], edges[:-1] - edges[0]


@dataclass(repr=False, eq=False)
class Encoder:
    """A multilingual model like BERT. It needs the `encoder` extra, and uses a GPU if there is one.

    Args:
        name: A folder, or a model on Hugging Face, which is then downloaded. Its own code is
            never run.
    """

    name: PathLike

    def __post_init__(self) -> None:
        require_torch("an encoder needs", "encoder", "transformers")
        import torch

        self.name = name = fspath(self.name)
        self._tokenizer, network = _loaded(name)
        self._device = best_device()
        self._is_half = has_bfloat16(self._device)
        for layer in network.modules() if self._is_half else ():
            if isinstance(layer, torch.nn.Linear):
                layer.bfloat16()
        self._network = network.to(self._device).eval()
        self._marks = self._tokenizer("").input_ids
        if len(self._marks) != 2 or network.config.is_encoder_decoder:
            raise SmtError(f"{name} is not an encoder like BERT")
        # Some models keep two positions for padding.
        positions = network.config.max_position_embeddings - 2
        self._window = min(self._tokenizer.model_max_length, positions) - len(self._marks)

    def __repr__(self) -> str:
        return f"<Encoder {self.name}>"

    def __reduce__(self) -> tuple[object, ...]:
        return Encoder, (self.name,)

    @classmethod
    def of(cls, given: "Encoder | PathLike") -> "Encoder":
        return given if isinstance(given, Encoder) else cls(given)

    def encode(self, text: Corpus, job: Job) -> Encoded:
        """A sentence that is too long for the network is read in windows that overlap by half."""
        distinct, each = np.unique(text.sentences.words, return_inverse=True)
        subwords, words = self._subwords(text.vocabulary.decode(distinct)).take(each)
        windows = np.array([*_windows(words[text.sentences.offsets], self._window)], np.int64)
        vectors = np.empty((len(subwords), self._network.config.hidden_size), np.float32)

        def run(batch: Int64s) -> None:
            starts, ends, first, stop = batch.T
            states = self._states(subwords[ranges(starts, ends - starts)], ends - starts)
            rows = np.arange(len(batch)).repeat(stop - first)
            vectors[ranges(first, stop - first)] = states[
                rows, ranges(first - starts, stop - first)
            ]

        batches = _batches(windows.reshape(-1, 4), _BATCH[self._device.type])
        list(job.map(run, batches) if self._device.type == "cpu" else map(run, batches))
        return Encoded(vectors, words, text.sentences.offsets)

    def _subwords(self, words: list[str]) -> Sentences:
        found = self._tokenizer(words or [""], add_special_tokens=False, verbose=False).input_ids
        lists = [ids[:_LONGEST_WORD] or [self._tokenizer.unk_token_id] for ids in found]
        return Sentences(
            np.fromiter(chain(*lists), np.int32), offsets_of(np.array([*map(len, lists)]))
        )

    def _states(self, subwords: Int32s, lengths: Int64s) -> Float32s:
        """[window, position after the first mark, unit]"""
        import torch

        use_threads(1)  # Threads do better with a batch each.
        places = np.arange(lengths.max() + 2)
        ids = np.full((len(lengths), len(places)), self._marks[1])
        ids[:, 0], ids[(places > 0) & (places <= lengths[:, None])] = self._marks[0], subwords
        given = (torch.from_numpy(a).to(self._device) for a in (ids, places < lengths[:, None] + 2))
        with (
            torch.inference_mode(),
            torch.autocast(self._device.type, torch.bfloat16, self._is_half),
        ):
            states = self._network(*given).last_hidden_state
        return np.asarray(states[:, 1:].float().cpu())


def _loaded(name: str) -> tuple[Any, Any]:
    """The tokeniser, and the network's lower layers."""
    import transformers

    if name.startswith((".", "/")) and not Path(name).is_dir():
        raise SmtError(f"cannot read the encoder {name}: there is no such folder")
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()  # It would list each layer that is left out.
    # Only a download is worth a progress bar.
    hook = transformers.logging.set_tqdm_hook(
        lambda bar, given, named: bar(*given, **named | _QUIET)
    )
    try:
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        config.num_hidden_layers = max(round(config.num_hidden_layers * _DEPTH), 1)
        return (
            transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False),
            transformers.AutoModel.from_pretrained(name, config=config, trust_remote_code=False),
        )
    except (OSError, ValueError) as error:
        raise SmtError(f"cannot load the encoder {name}: {str(error).splitlines()[0]}") from None
    finally:
        transformers.logging.set_verbosity(verbosity)
        transformers.logging.set_tqdm_hook(hook)


def _windows(offsets: Int64s, size: int) -> Iterator[tuple[int, int, int, int]]:
    """The subwords that each window reads, and those for which it is the most central."""
    for first, stop in zip(offsets[:-1].tolist(), offsets[1:].tolist()):
        start = done = first
        while done < stop:
            end = min(start + size, stop)
            last = stop if end == stop else end - size // 4
            yield start, end, done, last
            start, done = min(start + size // 2, max(stop - size, first)), last


def _batches(windows: Int64s, size: int) -> Iterator[Int64s]:
    """Windows of like lengths, the longest first."""
    windows = windows[np.argsort(windows[:, 0] - windows[:, 1], kind="stable")]
    while len(windows):
        batch, windows = np.split(windows, [1 + size // (windows[0, 1] - windows[0, 0] + 2)])
        yield batch
