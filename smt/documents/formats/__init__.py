"""The document formats. Module `m` has `read_m(data: bytes, reading: ReadOptions) -> Document`."""

# Each format's name, its module and its extensions. A module is imported only when it is used.
FORMATS = {
    "text": ("plain", ["txt", "text", ""]),
    "srt": ("subtitles", ["srt"]),
    "vtt": ("subtitles", ["vtt"]),
    "html": ("html", ["html", "htm", "xhtml"]),
    "markdown": ("markdown", ["md", "markdown"]),
    "docx": ("docx", ["docx", "dotx"]),
    "po": ("po", ["po", "pot"]),
    "xliff": ("xliff", ["xlf", "xliff"]),
    "csv": ("table", ["csv"]),
    "tsv": ("table", ["tsv", "tab"]),
}
