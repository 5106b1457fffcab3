"""Bilingual files. A parser `m` has `read_m(path, encoding) -> Units`; see `text.corpora`."""
