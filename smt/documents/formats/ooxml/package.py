"""An Office file: a zip of XML parts. The parts are edited in place, so nothing else is lost."""

import io
import posixpath
import re
import zipfile
from collections.abc import Callable, Iterator
from urllib.parse import unquote

from lxml import etree

from smt.documents.document import Document, Passage, ReadOptions
from smt.documents.nodes import Node
from smt.documents.prose import has_letters, one_line, prose, render
from smt.formats.archive import open_archive, unpacked_size
from smt.formats.skipped import Place, Skipped
from smt.formats.xml import Element, local_name, parse_xml, serialize_xml, xml_text
from smt.runtime.errors import SmtError

MAX_UNPACKED_BYTES = 1 << 30

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
# Parts that hold no prose, or other programs' data. They are parsed only if asked for by name.
_NO_PROSE = re.compile(
    r"customXml/|\[|.*/(?:theme/|fontTable|(?:webS|s)ettings|calcChain|pivotCacheRecords|app\.)"
)
_EMBEDDED = {"oleObject", "package", "aFChunk", "control"}  # Kinds of relationship.


class Package:
    """Gathers the passages of a file's parts, and the edits that write their translations."""

    def __init__(self, data: bytes, reading: ReadOptions) -> None:
        if data.startswith(_COMPOUND_FILE):
            raise SmtError(
                f"{reading.name} is locked with a password, or in Office's format from before "
                f"2007; save it as {reading.format.upper()} with no password"
            )
        with open_archive(io.BytesIO(data), reading.name) as archive:
            if unpacked_size(archive) > MAX_UNPACKED_BYTES:
                raise SmtError(f"{reading.name} would unpack to over {MAX_UNPACKED_BYTES >> 30} GB")
            # Some writers part folders with backslashes.
            self._members = {each.filename.replace("\\", "/"): each for each in archive.infolist()}
            self.files = {name: archive.read(each) for name, each in self._members.items()}
        self.reading = reading
        self.passages: list[Passage] = []
        self.edits: list[Callable[[], object]] = []  # Made in order, once all is translated.
        self.embedded: dict[str, Document] = {}  # Files inside this one that are translated too.
        self._roots: dict[str, Element] = {}
        self._names = {name.lower(): name for name in self.files}
        self._overlong = Skipped(reading.name)
        self.parts = {
            name: self.root(name)
            for name in self.files
            if name.endswith(".xml") and not _NO_PROSE.match(name)
        }

    def root(self, name: str) -> Element:
        if name not in self._roots:
            place = f"{name} in {self.reading.name}"
            root = parse_xml(self.files[name], place)
            if next(root.iter(etree.Entity), None) is not None:  # Text would be lost with it.
                raise SmtError(f"{place} uses an XML entity of its own, which Office forbids")
            self._roots[name] = root
        return self._roots[name]

    def parts_of(self, *kinds: str) -> dict[str, Element]:
        """By their root elements, which are the same in the strict and the transitional format."""
        return {name: root for name, root in self.parts.items() if local_name(root) in kinds}

    def related(self, name: str) -> Iterator[tuple[str, str, str]]:
        """The id, kind and file of each of a part's relationships within the package."""
        folder, file = posixpath.split(name)
        listed = self._names.get(posixpath.join(folder, "_rels", f"{file}.rels").lower())
        for each in self.root(listed).iterchildren("{*}Relationship") if listed else ():
            path = posixpath.normpath(posixpath.join(folder, unquote(each.get("Target", ""))))
            if target := self._names.get(path.lstrip("/").lower()):
                yield each.get("Id", ""), each.get("Type", "").rpartition("/")[2], target

    def add(
        self, nodes: list[Node], write: Callable[[list[Node]], object] | None = None
    ) -> Passage:
        """A new passage. `write` is given its translation."""
        self.passages.append(passage := Passage(nodes))
        if write:
            self.edits.append(lambda: write(passage.target))
        return passage

    def add_text(self, element: Element, key: str | None = None, limit: int | None = None) -> None:
        """Translate an element's text or, given its `key`, an attribute."""
        text = (element.get(key) if key else element.text) or ""

        def write(nodes: list[Node]) -> None:
            new = xml_text(render(nodes))
            if self.fits(new, limit, quoted(text)):
                set_text(element, key, new if "\n" in text else one_line(new))

        if has_letters(text):
            self.add(prose(text), write)

    def fits(self, text: str, limit: int | None, place: Place) -> bool:
        """Office takes a file with an overlong text for a damaged one."""
        if limit and len(text) > limit:
            self._overlong.add("texts that stay, as their translations are too long to fit", place)
            return False
        return True

    def document(self) -> Document:
        """The document, once every passage is added."""
        files = (each for name in self.parts for each in self.related(name))
        for file in dict.fromkeys(file for _, kind, file in files if kind in _EMBEDDED):
            if file not in self.embedded:
                self.skip("embedded objects, left as they are", posixpath.basename(file))
        if any(name.startswith("_xmlsignatures/") for name in self.files):
            self.skip("digital signatures, which do not hold for the translation")
        inner = [passage for each in self.embedded.values() for passage in each.passages]
        return Document(self.passages + inner, self._write)

    def skip(self, kind: str, place: Place | None = None) -> None:
        self.reading.skipped.add(kind, place)

    def _write(self) -> bytes:
        with self._overlong:
            for edit in self.edits:
                edit()
        changed = {name: serialize_xml(root) for name, root in self._roots.items()}
        changed |= {name: document.render() for name, document in self.embedded.items()}
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w") as archive:
            for name, content in (self.files | changed).items():
                # Harder packing costs much time, and saves little.
                archive.writestr(self._members[name], content, compresslevel=1)
        return out.getvalue()


def set_text(element: Element, key: str | None, text: str) -> None:
    if key:
        element.set(key, text)
    else:
        element.text = text


def beside(element: Element, name: str) -> str:
    """A tag or an attribute's key, in the element's namespace."""
    return element.tag[: element.tag.find("}") + 1] + name


def quoted(text: str) -> str:
    """The start of a text, to name it in a file that has no lines."""
    words = " ".join(text.split())
    return f"“{words[:30]}{'…' * (len(words) > 30)}”"
