"""The files that the manual's examples name, made from the shipped sample.

A `.fr` file holds Swedish too, and the gold links are the aligner's own.
"""

import shutil
from itertools import pairwise

from smt import ParallelCorpus, export_moses, train
from smt.align import Aligner
from smt.formats.bitext.tmx import TmxUnit, write_tmx
from smt.formats.links.pharaoh import format_links
from smt.system.demo import sample
from tests.documents.word import docx_of

TRAIN = sample("train.sv"), sample("train.en")
TEST = sample("test.sv"), sample("test.en")

CORPORA = {
    "train": TRAIN,
    "corpus": TRAIN,
    "europarl": TRAIN,
    "news": TRAIN,
    "text": TRAIN,
    "dev": TEST,
    "test": TEST,
    "new": TEST,
    "talks": TEST,
    "crawl": TEST,
    "downloads/news": TRAIN,
}
TEXTS = {
    "input.tok": "jag har en hund .\n",
    "terms.csv": "sv,en\nhund,hound\n",
    "products.csv": "id,name,description\n1,Bok,Boken är bra.\n",
    "site/index.html": "<p>Jag har en <b>hund</b>.</p>\n",
    "sv.po": 'msgid "I have a dog."\nmsgstr ""\n',
    "en.conllu": "1\tdogs\t_\tNOUN\t_\t_\t_\t_\t_\t_\n",
    "sv.conllu": "1\thundar\t_\t_\t_\t_\t_\t_\t_\t_\n",
    "en.bio": "Tom\tB-PER\nsleeps\tO\n",
    "sv.bio": "Tom\nsover\n",
    "en.jsonl": '{"text": "Tom sleeps.", "spans": [[0, 3, "PER"]]}\n',
    "sv.jsonl": '{"text": "Tom sover."}\n',
    "test.wa": "1 1 1 S\n1 2 2 P\n",
    "test.e": "a house\n",
    "test.f": "ett hus\n",
    "A3.final": "# Sentence pair (1) source length 2 target length 2 alignment score : 0.1\n"
    "ett hus \nNULL ({ }) a ({ 1 }) house ({ 2 }) \n",
}
COPIES = {
    "old.tmx": "memory.tmx",
    "gold.links": "test.links",
    "ours.links": "forward.links",
    "a.links": "forward.links",
    "b.links": "reverse.links",
    "eflomal.links": "reverse.links",
    "other.links": "reverse.links",
}


def furnish(folder):
    texts = dict(TEXTS)
    for name, (swedish, english) in CORPORA.items():
        for extension, lines in {"sv": swedish, "fr": swedish, "en": english}.items():
            texts[f"{name}.{extension}"] = "".join(f"{line}\n" for line in lines)
    for name, separator in {"corpus.txt": " ||| ", "corpus.tsv": "\t"}.items():
        texts[name] = "".join(f"{separator.join(pair)}\n" for pair in zip(*TRAIN))
    for code, lines in zip(("sv", "en"), TEST):
        texts[f"help/{code}/index.html"] = "".join(f"<p>{line}</p>\n" for line in lines)
        texts[f"old/index_{code}.html"] = texts[f"help/{code}/index.html"]
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    with (folder / "memory.tmx").open("wb") as file:
        write_tmx(file, map(TmxUnit, *TRAIN), "sv", "en")
    with (folder / "client.tmx").open("wb") as file:  # Pairs that no other corpus has.
        joined = (map(" ".join, pairwise(lines[:200])) for lines in TRAIN)
        write_tmx(file, map(TmxUnit, *joined), "sv", "en")
    (folder / "report.docx").write_bytes(docx_of(f"<w:p><w:r><w:t>{TEST[0][0]}</w:t></w:r></w:p>"))
    _add_links(folder)
    _add_models(folder)
    for name, original in COPIES.items():
        shutil.copy(folder / original, folder / name)


def _add_links(folder):
    aligner = Aligner.train(ParallelCorpus.from_lines(*TRAIN))
    for name, method in {"test": "posterior", "forward": "forward", "reverse": "reverse"}.items():
        links = aligner.align(ParallelCorpus.from_lines(*TEST), method)
        (folder / f"{name}.links").write_bytes(format_links(links))


def _add_models(folder):
    train(folder / "train.en", folder / "train.sv").save(folder / "en-sv")
    translator = train(folder / "train.sv", folder / "train.en")
    translator.save(folder / "sv-en")
    export_moses(translator, folder / "model")
