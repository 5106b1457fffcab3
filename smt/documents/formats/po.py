"""Gettext catalogues: empty targets are filled and flagged as fuzzy."""

import re

import polib

from smt.documents.document import Document, ReadOptions
from smt.documents.formats.messages import Message
from smt.formats.bitext.po import Catalogue, sources_of, targets_of
from smt.text.languages.labels import code_of

_PLURAL_RULES = {
    language: rule
    for rule, languages in {
        "nplurals=2; plural=(n != 1);": "bg ca da de el en es et fi he hu it nb nl nn no pt sv tr",
        "nplurals=2; plural=(n > 1);": "fr",
        "nplurals=1; plural=0;": "ja ko th vi zh",
    }.items()
    for language in languages.split()
}
_MAX_PLURAL_FORMS = 6


def read_po(data: bytes, reading: ReadOptions) -> Document:
    catalogue = Catalogue(data, reading.name, reading.encoding)
    reading.check_target(catalogue.language)
    fields = {}
    if reading.target_language and not catalogue.language:
        fields["Language"] = reading.target_language
    entries = [
        entry
        for entry in catalogue.entries
        if not all(targets_of(entry)) and entry.msgid != "translator-credits"
    ]
    rule = catalogue.header.get("Plural-Forms", "")
    known_rule = _PLURAL_RULES.get(code_of(reading.target_language) or "")
    if not _form_count(rule) and known_rule and any(entry.msgid_plural for entry in entries):
        rule = fields["Plural-Forms"] = known_rule
    messages = {text: Message(text) for entry in entries for text in sources_of(entry)}

    def notes(entry: polib.POEntry) -> list[str]:
        labelled = zip(("", "plural: "), (messages[text].passage for text in sources_of(entry)))
        return [label + note for label, passage in labelled for note in passage.notes()]

    def write() -> bytes:
        for entry in entries:
            new = [messages[text].translated(entry.flags) for text in sources_of(entry)]
            old = targets_of(entry)
            if entry.msgid_plural:
                count = _form_count(rule) or max(len(old), 2)
                new = new[-1:] if count == 1 else new[:1] + new[-1:] * (count - 1)
            if new:
                old += [""] * (len(new) - len(old))
                catalogue.fill(entry, [kept or made for kept, made in zip(old, new)], notes(entry))
        return catalogue.to_bytes(fields)

    return Document([message.passage for message in messages.values()], write, has_notes=True)


def _form_count(rule: str) -> int:
    count = re.search(r"nplurals\s*=\s*(\d{1,9})", rule)
    return min(int(count[1]), _MAX_PLURAL_FORMS) if count else 0
