"""The document formats. Module `m` has `read_m(data: bytes, reading: ReadOptions) -> Document`."""

# Each format's name, its module and its extensions. A module is imported only when it is used.
FORMATS = {
    "text": ("plain", ["txt", "text", ""]),
    "srt": ("subtitles.srt_vtt", ["srt"]),
    "vtt": ("subtitles.srt_vtt", ["vtt"]),
    "ass": ("subtitles.ass", ["ass", "ssa"]),
    "html": ("web.html", ["html", "htm", "xhtml"]),
    "markdown": ("web.markdown", ["md", "markdown"]),
    "docx": ("ooxml.docx", ["docx", "dotx"]),
    "xlsx": ("ooxml.xlsx", ["xlsx", "xltx"]),
    "po": ("catalogues.po", ["po", "pot"]),
    "xliff": ("catalogues.xliff", ["xlf", "xliff", "sdlxliff", "mqxliff", "mxliff"]),
    "csv": ("table", ["csv"]),
    "tsv": ("table", ["tsv", "tab"]),
}
