"""Gettext catalogues: empty targets are filled and flagged as fuzzy."""

from smt.documents.document import Document, ReadOptions
from smt.documents.formats.catalogues.messages import Message
from smt.formats.bitext.gettext.catalogue import DEFAULT_PLURAL_FORMS, CatalogueEntry, PluralRule
from smt.formats.bitext.gettext.po import PoFile
from smt.text.languages.labels import code_of

# Catalogues in these languages do without CLDR's further form, for millions or for two.
_TWO_FORMS = dict.fromkeys(["ca", "es", "he", "it", "pt"], DEFAULT_PLURAL_FORMS)
_TWO_FORMS["fr"] = "nplurals=2; plural=(n > 1);"
_CREDITS = (
    "translator-credits",
    "translator_credits",
    "NAME OF TRANSLATORS",
    "EMAIL OF TRANSLATORS",
)


def read_po(data: bytes, reading: ReadOptions) -> Document:
    catalogue = PoFile(data, reading.name, reading.encoding)
    reading.check_target(catalogue.header.get("Language"))
    fields = _missing_fields(catalogue, reading)
    has_plurals = any(entry.plural for entry in catalogue.entries)
    rule = PluralRule.of(catalogue.header | fields, reading.name) if has_plurals else None
    work = []
    for entry in catalogue.entries:
        size = rule.size if rule and entry.plural else 1
        old = entry.targets + [""] * (size - len(entry.targets))
        if all(old[:size]):
            if "fuzzy" in entry.flags:
                reading.skipped.add("fuzzy translations, left as they are", entry.line)
        elif entry.source in _CREDITS or entry.context in _CREDITS:
            reading.skipped.add("translators' credits, left empty", entry.line)
        else:
            # An empty form beyond the rule's, as a template has, would be an error.
            work.append((entry, [*old[:size], *filter(None, old[size:])], _messages(entry, rule)))

    def write() -> bytes:
        for entry, old, messages in work:
            forms = [kept or messages[form].translated() for form, kept in enumerate(old)]
            notes = [
                "plural: " * (message.passage.spelling != entry.source) + note
                for message in dict.fromkeys(messages)
                for note in message.passage.notes()
            ]
            catalogue.fill(entry, forms, notes)
        return catalogue.to_bytes(fields)

    passages = [each.passage for _, _, messages in work for each in dict.fromkeys(messages)]
    return Document(passages, write, has_notes=True)


def _messages(entry: CatalogueEntry, rule: PluralRule | None) -> list[Message]:
    """The source of each form."""
    singular = Message(entry.source, entry.flags, entry.context)
    if not (entry.plural and rule):
        return [singular]
    plural = Message(entry.plural, entry.flags, entry.context)
    # Where 21 takes the form of 1, as in Russian, "one file" will not do for it.
    if rule.singular in rule.forms[2:] and singular.placeholders() != plural.placeholders():
        singular = plural
    return [singular if form == rule.singular else plural for form in range(rule.size)]


def _missing_fields(catalogue: PoFile, reading: ReadOptions) -> dict[str, str]:
    """What a template's header leaves to the translator."""
    header, fields = catalogue.header, {}
    if reading.target_language and not header.get("Language"):
        fields["Language"] = reading.target_language
    plurals = [entry for entry in catalogue.entries if entry.plural]
    is_wanted = plurals or "INTEGER" in header.get("Plural-Forms", "")
    if is_wanted and not PluralRule.of(header, reading.name):
        # Two forms that were written under no rule were written for gettext's default.
        is_begun = any(len(entry.targets) == 2 and any(entry.targets) for entry in plurals)
        language = code_of(header.get("Language") or reading.target_language) or ""
        fields["Plural-Forms"] = DEFAULT_PLURAL_FORMS if is_begun else _plural_forms(language)
    return fields


def _plural_forms(language: str) -> str:
    from babel.messages.plurals import DEFAULT_PLURAL, PLURALS

    size, expression = PLURALS.get(language, DEFAULT_PLURAL)
    return _TWO_FORMS.get(language, f"nplurals={size}; plural={expression};")
