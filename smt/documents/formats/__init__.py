"""The document formats. Module `m` has `read_m(data: bytes, reading: ReadOptions) -> Document`."""

# Each format's name, its module and its extensions. A module is imported only when it is used.
FORMATS = {
    "text": ("plain", ["txt", "text", ""]),
    "srt": ("subtitles", ["srt"]),
    "vtt": ("subtitles", ["vtt"]),
    "ass": ("ass", ["ass", "ssa"]),
    "html": ("html", ["html", "htm", "xhtml"]),
    "markdown": ("markdown", ["md", "markdown"]),
    "docx": ("ooxml.docx", ["docx", "dotx"]),
    "xlsx": ("ooxml.xlsx", ["xlsx", "xltx"]),
    "po": ("po", ["po", "pot"]),
    "xliff": ("xliff", ["xlf", "xliff", "sdlxliff", "mqxliff", "mxliff"]),
    "csv": ("table", ["csv"]),
    "tsv": ("table", ["tsv", "tab"]),
}
