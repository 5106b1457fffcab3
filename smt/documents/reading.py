"""Read a document with its format's reader."""

from dataclasses import replace
from importlib import import_module

from smt.documents.document import Document, ReadOptions
from smt.documents.formats import FORMATS
from smt.documents.nodes import Unreadable
from smt.formats.skipped import Skipped
from smt.runtime.errors import SmtError


def read_document(data: bytes, reading: ReadOptions) -> Document:
    """The document in `data`, after a warning about whatever its reader passed over."""
    # Importing a parser only now keeps it out of the time that one line takes.
    module = import_module(f"smt.documents.formats.{FORMATS[reading.format][0]}")
    read = getattr(module, f"read_{module.__name__.rpartition('.')[2]}")
    try:
        with Skipped(reading.name) as skipped:
            document: Document = read(data, replace(reading, skipped=skipped))
    except Unreadable as error:
        raise SmtError(f"{reading.name}: {error}") from None
    return document
