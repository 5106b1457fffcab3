"""Write docs/reference.md from the code: `python -m tests.api.reference`."""

import ast
import inspect
import re
import textwrap
from functools import cached_property
from typing import NamedTuple

import smt
from tests.docs.pages import ROOT

PAGE = ROOT / "docs/reference.md"
MODULES = [smt, smt.align, smt.align.merge, smt.labels, smt.lm, smt.evaluate, smt.documents]

# Classes that users are given and do not construct.
RESULTS = {
    "Aligner", "Alignment", "Comparison", "Corpus", "LanguageModel", "LinkScore", "Links",
    "NgramModel", "ParallelCorpus", "Perplexity", "Scores", "SmtError", "Step", "Translation",
    "Translator", "WordTable", "CompactModel", "AlignedText", "Encoder",
}  # fmt: skip
# Members that only the package itself uses. Any other is public, and must be documented.
INTERNAL = {
    "Aligner": "source target stream",
    "Alignment": "join",
    "CompactModel": "token_log_probabilities next_log_probabilities expanded",
    "Comparison": "most_disputed sentences tokens lengths",
    "Corpus": "from_blocks join take in_ids_of spellings word_counts with_sentences respelt "
    "replaced letters between where",
    "Encoder": "of encode",
    "Glossary": "terms_in",
    "LanguageModel": "token_log_probabilities next_log_probabilities ids_of log_probabilities "
    "expect_raw_text encode encode_block",
    "Links": "join arrays extents between take only checked",
    "MarkedLinks": "all_sure room_for filled join size arrays take only inverted shifted ordered",
    "Memory": "verbatim find similar",
    "Mixture": "fit token_log_probabilities next_log_probabilities",
    "NgramModel": "token_log_probabilities next_log_probabilities score",
    "ParallelCorpus": "from_blocks join take between where",
    "Perplexity": "of",
    "Recipe": "is_dense",
    "Splitter": "for_raw_text for_known_words split join",
    "Translator": "options examiner beam_of drafts repair output_words",
}

INTRODUCTION = """\
# Python reference

Every public name. `python -m tests.api.reference` writes this page from the code.
`smt.__version__` is the version, and `smt.align.METHODS` and `smt.align.MODELS` name the
[ways to choose links](alignment.md#options) and the [alignment models](alignment.md#models).

## Forms of text

| Type | What it may be |
| --- | --- |
| `PathLike` | A string or a `Path`. `"-"` is standard input |
| `Sentence` | A string or a list of tokens. A token cannot be empty or hold ASCII white space, and a line break in a string counts as a space |
| `Text` | A file, a `Corpus`, or any iterable of sentences. One string alone always names a file |
| `Bitext` | A parallel corpus: two texts, as two arguments or one tuple; an iterable of (source, target) pairs; a [bilingual file](corpora.md); a list of files; or a `ParallelCorpus` |

`threads=None` takes the number of the enclosing `workspace`, or else every core. An argument of the
wrong type raises `TypeError`, and any other mistake `SmtError`.
"""  # noqa: E501


class Entry(NamedTuple):
    name: str
    signature: str
    summary: str
    parameters: list[str]
    notes: dict[str, str]  # By the names of the parameters or fields that share each.

    @property
    def documented(self):
        return {name for names in self.notes for name in names.split(", ")}


def exported():
    for module in MODULES:
        for name in getattr(module, "__all__", ["merge"]):
            if callable(value := getattr(module, name)):
                yield module, name, value


def entries(name, value):
    if not inspect.isclass(value):
        yield _function(name, value)
        return
    yield _class(name, value)
    hidden = ["to_bundle", "from_bundle", *INTERNAL.get(name, "").split()]
    for member, raw in vars(value).items():
        if member.startswith("_") or member in hidden:
            continue
        if isinstance(raw, property | cached_property):
            yield Entry(f"{name}.{member}", "", inspect.getdoc(raw) or "", [], {})
        elif inspect.isroutine(function := getattr(value, member)):
            yield _function(f"{name}.{member}", function)


def _source(value):
    return textwrap.dedent(inspect.getsource(value))


def _docstring(value):
    """The prose, and the notes of its Args block."""
    text = ast.get_docstring(ast.parse(_source(value)).body[0]) or ""
    block = re.search(r"\n\nArgs:((?:\n +.*)+)", text)
    found = re.findall(r"\n {4}\**(\w[\w, ]*): (.*(?:\n {5,}.*)*)", block[1]) if block else []
    notes = {names: " ".join(note.split()) for names, note in found}
    return text.replace(block[0], "") if block else text, notes


def _function(name, function):
    node = ast.parse(_source(function)).body[0]
    written = {each.arg: each.annotation for each in ast.walk(node.args) if type(each) is ast.arg}
    result = f" -> {_type(node.returns)}" if node.name != "__init__" else ""
    signature, names = _signature(name, function, written, result)
    summary, notes = _docstring(function)
    return Entry(name, signature, summary, names, notes)


def _class(name, kind):
    summary, notes = _docstring(kind)
    fields = re.findall(r"^ {4}(\w+): .*?  # (.*)", _source(kind), re.MULTILINE)
    body = ast.parse(_source(kind)).body[0].body
    written = {each.target.id: each.annotation for each in body if type(each) is ast.AnnAssign}
    if name in RESULTS:
        listed = list(written) if issubclass(kind, tuple) else []
        return Entry(name, "", summary, [], dict.fromkeys(listed, "") | dict(fields) | notes)
    if any(getattr(each, "name", "") == "__init__" for each in body):
        entry = _function(name, kind.__init__)
        return entry._replace(summary=summary, notes=notes | entry.notes)
    signature, names = _signature(name, kind, written, "")
    return Entry(name, signature, summary, names, notes or dict(fields))


def _type(node):
    return node.value if isinstance(getattr(node, "value", None), str) else ast.unparse(node)


def _signature(name, value, types, result):
    """With the types as they are written, and the defaults' values."""
    parameters = [p for p in inspect.signature(value).parameters.values() if p.name != "self"]
    parts = []
    for each in parameters:
        if each.kind is each.KEYWORD_ONLY and not any(part[0] == "*" for part in parts):
            parts.append("*")
        stars = "*" * (each.kind is each.VAR_POSITIONAL) + "**" * (each.kind is each.VAR_KEYWORD)
        default = "" if each.default is each.empty else f" = {each.default!r}"
        parts.append(f"{stars}{each.name}: {_type(types[each.name])}{default}")
    text = f"{name}({', '.join(parts)}){result}"
    if len(text) > 100:
        text = "\n".join([f"{name}(", *(f"    {part}," for part in parts), f"){result}"])
    return text, [each.name for each in parameters]


def page():
    blocks = [INTRODUCTION.rstrip()]
    for module, name, value in exported():
        if (heading := f"## {module.__name__}") not in blocks:
            blocks.append(heading)
        for entry in entries(name, value):
            blocks.append(f"{'####' if '.' in entry.name else '###'} {entry.name}")
            blocks += [entry.signature and f"```text\n{entry.signature}\n```", entry.summary]
            notes = (
                f"- `{names.replace(', ', '`, `')}`{note and ': '}{note}"
                for names, note in entry.notes.items()
            )
            blocks.append("\n".join(notes))
    return "\n\n".join(filter(None, blocks)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
