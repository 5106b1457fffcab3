"""Parquet tables, through PyArrow, a batch of rows at a time."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

from smt.formats.lines import is_regular, name_of, read_whole, uncompressed
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike

_ROWS_AT_ONCE = 5_000


def parquet_records(path: PathLike) -> Iterator[dict[str, Any]]:
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError:
        raise SmtError(
            f"{name_of(path)} is Parquet, which needs PyArrow: "
            "pip install '.[parquet]' in smt's folder"
        ) from None
    # The index is at the end, so a pipe or a compressed file is read whole.
    is_seekable = is_regular(path) and uncompressed(path) == Path(path)
    try:
        with parquet.ParquetFile(path if is_seekable else BytesIO(read_whole(path))) as table:
            # Recordings and images, which some corpora have, are not loaded.
            columns = [each.name for each in table.schema_arrow if _has_text(str(each.type))]
            for batch in table.iter_batches(_ROWS_AT_ONCE, columns=columns, use_threads=False):
                yield from batch.to_pylist()
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise SmtError(f"{name_of(path)} is damaged, or no Parquet table: {error}") from None


def _has_text(column_type: str) -> bool:
    return "string" in column_type and "binary" not in column_type
