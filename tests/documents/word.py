"""Make small Word files, and read them without the code under test."""

import io
import zipfile

from lxml import etree

from smt.documents import DocumentTranslator

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def docx_of(body, **parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            archive.writestr(f"word/{name}.xml", f'<w:{name} xmlns:w="{W}">{xml}</w:{name}>')
    return data.getvalue()


def with_files(data, files):
    """The archive with more files in it."""
    with zipfile.ZipFile(out := io.BytesIO(data), "a") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def relationships(**targets):
    """A `.rels` part, with a target for each kind."""
    items = (f'<Relationship Id="{k}" Type="x/{k}" Target="{v}"/>' for k, v in targets.items())
    return f"<Relationships>{''.join(items)}</Relationships>"


def file_in(data, name):
    return zipfile.ZipFile(io.BytesIO(data)).read(name)


def translate_docx(data, model):
    return DocumentTranslator(model).translate_bytes(data, "docx")


def part(data, name="document"):
    return etree.fromstring(file_in(data, f"word/{name}.xml"))


def styled_words(data, name="document", split=str.split):
    """Each word, with the names of its run's properties, and `a` if it is in a link."""
    words = []
    for text in part(data, name).iter("{*}t"):
        styles = {etree.QName(each).localname for each in text.getparent().iterfind("{*}rPr/*")}
        styles |= {"a" for _ in text.iterancestors("{*}hyperlink")}
        words += [(word, styles) for word in split(text.text or "")]
    return words
