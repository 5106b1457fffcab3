"""Download a large file over a connection that may fail."""

import logging
import math
import time
from http import HTTPStatus
from pathlib import Path

import requests

from smt.runtime.progress import track

log = logging.getLogger(__name__)

PAUSES = 1, 2, 4, 8  # Seconds before each new attempt. One that gets further starts them again.
_BLOCK_BYTES = 1 << 13
_PASSING = 408, 429, 500, 502, 503, 504


def download(url: str, file: Path) -> None:
    """Complete `file`, which may hold the start already. A failure is a `RequestException`."""
    pauses, furthest = iter(PAUSES), 0
    while True:
        try:
            return _append(url, file)
        except requests.RequestException as error:
            if _size(file) > furthest:
                pauses, furthest = iter(PAUSES), _size(file)
            if not _may_pass(error) or (pause := next(pauses, None)) is None:
                raise
            log.info(f"The download failed at byte {_size(file):,}; trying again in {pause} s")
            time.sleep(pause)


def _append(url: str, file: Path) -> None:
    headers = {"Accept-Encoding": "identity"}
    if start := _size(file):
        headers["Range"] = f"bytes={start}-"
    with requests.get(url, headers=headers, stream=True, timeout=30) as reply:
        if start and reply.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # No byte is missing.
        reply.raise_for_status()
        blocks = math.ceil(int(reply.headers.get("Content-Length", 0)) / _BLOCK_BYTES)
        with file.open("ab" if reply.status_code == HTTPStatus.PARTIAL_CONTENT else "wb") as out:
            out.writelines(track(reply.iter_content(_BLOCK_BYTES), "Downloading", blocks or None))


def _may_pass(error: requests.RequestException) -> bool:
    if error.response is not None:
        return error.response.status_code in _PASSING
    return not isinstance(error, ValueError)  # As for a malformed address.


def _size(file: Path) -> int:
    return file.stat().st_size if file.exists() else 0
