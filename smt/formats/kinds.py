"""What kind of file this is, from its first bytes and its name, and what to do with each kind.

A signature, such as `%PDF-` or an XML root, outranks the extension. The extension outranks a guess
from the shape of the first lines. What remains is text.
"""

import csv
import re
from collections import Counter
from contextlib import suppress
from io import BytesIO
from typing import NamedTuple

from smt.formats.encoding import is_binary
from smt.formats.lines import HEAD_BYTES, Replayed, extension_of, head_of, read_whole
from smt.runtime.files.output import PathLike


class Kind(NamedTuple):
    description: str
    extensions: str = ""  # Without those that are also languages' codes: pl, cs, sh, arb.
    remedy: str = ""  # What makes it a document that can be translated.
    is_binary: bool = False


_TO_DOCX, _TO_CATALOGUE = "save it as DOCX", "convert it to XLIFF or PO"
_AS_MEMORY = "it can serve as a corpus, a --tm or a --glossary"
KINDS = {
    "text": Kind("plain text", "txt text"),
    "srt": Kind("an SRT subtitle file", "srt"),
    "vtt": Kind("a WebVTT subtitle file", "vtt"),
    "ass": Kind("an ASS or SSA subtitle file", "ass ssa"),
    "html": Kind("HTML", "html htm xhtml"),
    "markdown": Kind("Markdown", "md markdown"),
    "docx": Kind("a Word document", "docx dotx", is_binary=True),
    "xlsx": Kind("an Excel workbook", "xlsx xltx", is_binary=True),
    "po": Kind("a PO catalogue", "po pot"),
    "xliff": Kind("XLIFF", "xlf xliff sdlxliff mqxliff mxliff"),
    "csv": Kind("a CSV table", "csv"),
    "tsv": Kind("a TSV table", "tsv tab"),
    "tmx": Kind("a TMX memory", "tmx", _AS_MEMORY),
    "tbx": Kind("a TBX termbase", "tbx", _AS_MEMORY),
    "mo": Kind("a compiled gettext catalogue", "gmo", "translate its PO file", True),
    "parquet": Kind("a Parquet table", "parquet", "save it as CSV", True),
    "conllu": Kind("a CoNLL-U treebank", "conllu", "give its sentences as plain text"),
    "json": Kind("JSON", "json jsonl ndjson", _TO_CATALOGUE),
    "xml": Kind("XML", "xml resx resw svg dita xaml plist stringsdict sgm sgml", _TO_CATALOGUE),
    "yaml": Kind("YAML", "yaml yml", _TO_CATALOGUE),
    "settings": Kind("a file of keys and values", "properties ini toml ftl", _TO_CATALOGUE),
    "strings": Kind("an Apple strings file", "strings", _TO_CATALOGUE),
    "subtitles": Kind("a subtitle file", "sbv lrc ttml dfxp", "save it as SRT or WebVTT"),
    "markup": Kind("reStructuredText or AsciiDoc", "rst adoc asciidoc", "convert it to Markdown"),
    "latex": Kind("LaTeX", "tex bib", _TO_CATALOGUE),
    "code": Kind(
        "source code",
        "py js jsx tsx vue css scss php java cpp hpp go rs rb kt swift sql c h",
        "extract its messages to PO, as xgettext does",
    ),
    "rtf": Kind("an RTF document", "rtf", _TO_DOCX, True),
    "pdf": Kind("a PDF document", "pdf", _TO_DOCX, True),
    "odt": Kind("an OpenDocument text", "odt fodt", _TO_DOCX, True),
    "ods": Kind("a spreadsheet", "ods xls xlsb", "save it as XLSX or CSV", True),
    "office": Kind(
        "an old or locked Office file", "doc", "save it as DOCX or XLSX, with no password", True
    ),
    "slides": Kind("a presentation", "pptx ppt odp", "convert it to XLIFF", True),
    "epub": Kind("an EPUB book", "epub", "unpack it, and give the folder", True),
    "zip": Kind("a zip archive", "zip", "unpack it", True),
    "image": Kind("an image", "png jpg jpeg gif webp tiff", "extract its text by OCR", True),
    "binary": Kind("a binary file", "", "export its text", True),
}
_BY_EXTENSION = {each: name for name, kind in KINDS.items() for each in kind.extensions.split()}

_MAGIC = {
    "zip": (b"PK\x03\x04", b"PK\x05\x06"),
    "pdf": (b"%PDF-",),
    "rtf": (b"{\\rtf",),
    "parquet": (b"PAR1\x15",),
    "mo": (b"\xde\x12\x04\x95", b"\x95\x04\x12\xde"),
    "office": (b"\xd0\xcf\x11\xe0",),
    "image": (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"),
}
_ZIP_FOLDERS = {"word": "docx", "xl": "xlsx", "ppt": "slides"}
_ZIP_TYPES = {b"text": "odt", b"spreadsheet": "ods", b"presentation": "slides", b"epub": "epub"}

# XML up to the name of its root: any declaration, comments and doctype, and a prefix.
_ROOT = r"(?s)(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!(?i:doctype)(?:[^>\[]|\[.*?\])*+>\s*)*+<(?:\w+:)?"
_SIGNATURES = {
    "xliff": _ROOT + r"xliff[\s>]",
    "tmx": _ROOT + r"tmx[\s>]",
    "tbx": _ROOT + r"(?:martif|tbx)[\s>]",
    "html": r"(?i:<!doctype html)",
    "vtt": r"WEBVTT\s",
    "ass": r"\[Script Info\]",
    "srt": r"\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->",
    "po": r'(?:#.*\n\s*)*+(?:domain ".*\n\s*)?msg(?:id|ctxt)\s+".*\n\s*(?:"|msg)',
    "conllu": r"(?:#.*\n)*+1(?:-\d+)?(?:\t[^\t\n]+){9}\n",
}
_CODE_OPENING = r"""(?x)
    \#![ ]?/ | <\?php\s | /\*[\s*!]
    | (?: (?:\#|//).*\n\s* | (?>"{3}(?s:.*?)"{3})\n\s* )*?  # Comments and a docstring, and then:
      (?: \#(?:include|ifndef)[ ]
        | (?:import|package|using|use)[ ]\w+[.:][\w.:*]+;
        | (?:import|package|using|use)[ ][\w.]+;?\n\s*
          (?: (?:import|using|use)[ ](?:["(]|[\w.]+(?:[;\n]|[ ]as[ ]))
            | def[ ] | from[ ][\w.]+[ ]import[ ] )
        | from[ ][\w.]+[ ]import[ ]
        | (?:def|function)[ ]\w+\( | class[ ]\w+(?:\(.*\))?:\n
        | (?:const|let|var)[ ]\w+[ ]=[ ].*[;{\[(]\n )
"""
# How a file of each kind may begin. These give way to an extension.
_OPENINGS = {
    "html": _ROOT + r"(?i:html|head|body)(?:\s[^<>]*)?>\s*(?:<|\Z)",
    "xml": r"<\?xml\s|<!DOCTYPE\s",
    "latex": r"(?:%.*\n\s*)*+\\document(?:class|style)\b",
    "strings": r'(?s:/\*.*?\*/\s*|//.*?\n\s*)*+"[^"]+"\s*=\s*".*";',
    "settings": r"(?:[#;].*\n\s*)*+\[[^\]\n]+\]\s+[\w.]+ *=",
    "code": _CODE_OPENING,
    "markdown": r"(?s)---\n\w+:.*?\n---\n\s*[^\s:]++(?!:)|#+ .*?(?:\]\(|\n```)",
}
_CODE_LINE = r"""(?x)
    .*(?:\{|;[ ]?\}) | \s*\}.*  # A block opens or closes.
    | (?=.*[ ]=[ ]).*; | (?=.*[a-z]\().*\);  # An assignment or a call.
    | \s+(?: (?:def|return)[ ] | [\w.]+(?:[ ]=[ ]|\(|:[ ].*;) | (?:if|for|else)\b.*:$ ).*
"""
# What most lines of each kind look like, but for comments, list items and sections.
_LINES = {
    "code": _CODE_LINE,
    "settings": r"\s*[^\W\d][\w.\[\]@-]* *=.*|.*\\",
    "yaml": r"\s*\"?[a-z][\w.-]*\"?:(?: .*)?|\s+[\w.-]+:(?: .*)?",
    "latex": r"\s*\\(?:item |[a-z]{3,}\*?(?:\[[^\]]*\])?\{).*",
    "subtitles": r"\{\d+\}\{\d+\}.*|\[\d\d:\d\d\.\d\d\].*",
}
# A plain word before plain text, as in a dialogue, a recipe or a word list: "salt: 1 tsp".
_LABELLED = r"\s*[^\W\d_][^\W\d_A-Z]*(?::| =) [^\"'{\[|>].*"
_MOST_LABELLED = 15  # With more such lines, the words are keys after all.
_ASIDE = r"\s*(?:[#;!*-]|/[/*]|\[[^\]]*\]$)"
_BLOCK_TAG = (
    r"(?i:p|div|h[1-6]|[uod]l|li|table|section|article|main|header|footer|nav|figure|blockquote"
    r"|form|select|label|button|meta|title|style|script)[\s>]"
)
_JSON = r'(?:[\s\[\]{}:,\d.eE+-]|"(?:[^"\\]|\\.)*+(?:"|\\?\Z)|true|false|null|NaN|//.*)*+'
_LINES_SEEN, _CHARACTERS_SEEN = 200, 500  # Lines of a file, and characters of a line.
_SURELY_WHOLE = 2000  # Characters. A head that is this short was not cut.


class File(NamedTuple):
    path: PathLike  # To be read in place of the given one, which may have been a pipe.
    kind: str
    is_guess: bool = False  # Only the shape of its lines says so.


def recognise(path: PathLike) -> File:
    """A pipe is read only as far as its first line end, and what has come with that."""
    path, head = head_of(path)
    if not head.startswith(_MAGIC["zip"]):
        return File(path, *_kind_of(head, kind_named(path)))
    if isinstance(path, Replayed):
        data = read_whole(path)
        return File(Replayed(path, head, iter([data])), _zip_kind(BytesIO(data), path))
    return File(path, _zip_kind(path, path))


def kind_of(data: bytes, name: str = "") -> str:
    """The kind of a file that is in memory."""
    return recognise(Replayed(name, data[:HEAD_BYTES], iter([data]))).kind


def kind_named(path: PathLike) -> str:
    """The kind that the extension alone promises."""
    return _BY_EXTENSION.get(extension_of(path), "text")


def _kind_of(head: bytes, named: str) -> tuple[str, bool]:
    if kind := next((kind for kind, marks in _MAGIC.items() if head.startswith(marks)), None):
        return named if (kind, named) in (("office", "ods"), ("office", "slides")) else kind, False
    if is_binary(head):
        return named if KINDS[named].is_binary else "binary", False
    # All the signs are ASCII, and without its NULs and its mark so is UTF-16.
    text = head.lstrip(b"\xef\xbb\xbf\xff\xfe\0").translate(None, b"\0\r").decode(errors="ignore")
    text = text.lstrip()
    if text[:1].isalpha() and " " in text and "\n" not in text.rstrip():
        return named, False  # One sentence need not wait for the patterns to compile.
    if kind := _first_match(_SIGNATURES, text) or _json(text):
        return kind, False
    is_misnamed = text.startswith("<?xml ") and named in ("srt", "vtt", "csv", "markdown")
    if named != "text" and not is_misnamed:
        return named, False
    if kind := _first_match(_OPENINGS, text):
        return kind, kind in ("code", "latex", "settings", "markdown")
    lines = [*filter(None, map(str.rstrip, text.split("\n", _LINES_SEEN)[:_LINES_SEEN]))]
    if lines and "|||" in lines[0]:
        return "text", False
    kind = _tagged(text, lines) or _by_lines(lines) or _table(lines)
    return kind or "text", kind is not None


def _first_match(patterns: dict[str, str], text: str) -> str | None:
    return next((kind for kind, pattern in patterns.items() if re.match(pattern, text)), None)


def _json(text: str) -> str | None:
    """Nothing but JSON's tokens, of which the last may be cut short."""
    tokens = re.match(r'[\[{][\s\[{]*(?://.*\s*)*+"', text) and re.match(_JSON, text)
    rest = text[tokens.end() :] if tokens else "?"
    return "json" if any(word.startswith(rest) for word in ("true", "false", "null")) else None


def _tagged(text: str, lines: list[str]) -> str | None:
    """Markup with no declaration. Lines in `<s>` or `<b>`, or a few with tags, are text."""
    if not text.startswith("<") or not re.search(r"</\w|/>", text):
        return None
    if 2 * sum("<" in line or ">" in line for line in lines) <= len(lines):
        return None
    if re.match(_ROOT + _BLOCK_TAG, text):
        return "html" if 5 * text.count("</") > text.count("<") else None
    if not re.match(_ROOT + r"(?!(?:[abisu]|em|big|span|strong)\b)\w[^<>]*>\s*<", text):
        return None
    from xml.parsers import expat

    try:
        expat.ParserCreate().Parse(text, len(text) < _SURELY_WHOLE)
    except expat.ExpatError:
        return None
    return "xml"


def _by_lines(lines: list[str]) -> str | None:
    """The kind that two thirds of the lines look like."""
    lines = [line[:_CHARACTERS_SEEN] for line in lines if not re.match(_ASIDE, line)]
    if len(lines) < 2:
        return None
    # A speaker's name or "warning:" recurs, and a key does not.
    keys = (line.partition(": ")[0] if line[0].isalpha() else n for n, line in enumerate(lines))
    distinct = dict(zip(keys, lines)).values()
    for kind, pattern in _LINES.items():
        alike = [*filter(re.compile(pattern).fullmatch, distinct)]
        if 3 * len(alike) > 2 * len(lines):
            are_labelled = all(re.fullmatch(_LABELLED, line) for line in alike)
            return None if are_labelled and len(alike) <= _MOST_LABELLED else kind
    return None


def _table(lines: list[str]) -> str | None:
    """Headings with no space after their commas or semicolons, above rows as wide."""
    heading = r'"?[^\W\d][\w -]*"?'
    if len(lines) < 2 or not (top := re.fullmatch(rf"{heading}(?:([,;]){heading})+", lines[0])):
        return None
    widths = Counter(map(len, csv.reader(lines, delimiter=top[1])))
    return "csv" if widths[lines[0].count(top[1]) + 1] > 0.9 * widths.total() else None


def _zip_kind(file: PathLike | BytesIO, path: PathLike) -> str:
    import zipfile

    with suppress(Exception), zipfile.ZipFile(file) as archive:  # Its reader will name the damage.
        names = archive.namelist()
        if "mimetype" in names:
            with archive.open("mimetype") as member:
                media_type = member.read(100)
            return next((kind for word, kind in _ZIP_TYPES.items() if word in media_type), "zip")
        if "xl/workbook.bin" in names:
            return "ods"
        folders = (name.partition("/")[0] for name in names if "[Content_Types].xml" in names)
        if kind := next(filter(None, map(_ZIP_FOLDERS.get, folders)), None):
            return kind
    return kind_named(path) if KINDS[kind_named(path)].is_binary else "zip"
