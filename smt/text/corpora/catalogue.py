"""Public corpora: the catalogue, and downloads from OPUS."""

import logging
import math
import re
import tomllib
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple

from smt.formats.archive import open_archive
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike
from smt.runtime.progress import track

log = logging.getLogger(__name__)

_OPUS_RELEASE = re.compile(r"(\w[\w.-]*):(v[\w.-]+)", re.ASCII)
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:_[A-Za-z]{2,4})?")
_BLOCK_BYTES = 1 << 16


class PublicCorpus(NamedTuple):
    name: str
    opus_name: str
    version: str
    description: str = ""
    licence: str = "see the LICENSE file in the archive"
    credit: str = "see the README file in the archive"


def _catalogue() -> dict[str, Any]:
    return tomllib.loads((resources.files("smt.corpora") / "catalogue.toml").read_text("utf-8"))


def list_corpora() -> list[PublicCorpus]:
    return [PublicCorpus(name, **entry) for name, entry in _catalogue()["corpora"].items()]


def find_corpus(name: str) -> PublicCorpus:
    """A corpus in the catalogue, or any other by its OPUS name and version, such as `Books:v1`."""
    if release := _OPUS_RELEASE.fullmatch(name):
        return PublicCorpus(name, release[1], release[2])
    corpora = list_corpora()
    for corpus in corpora:
        if name.lower() in (corpus.name, corpus.opus_name.lower()):
            return corpus
    choices = ", ".join(corpus.name for corpus in corpora)
    raise SmtError(
        f"no corpus is called {name!r}; the choices are {choices}, "
        "or an OPUS name and version such as Books:v1"
    )


def fetch_corpus(
    name: str, source: str, target: str, folder: PathLike | None = None, mirror: str | None = None
) -> Path:
    """The corpus's zip for a language pair, downloaded unless the folder already has it whole.

    The folder defaults to the user's cache. `mirror` is a server with OPUS's layout.
    """
    import pooch
    import requests

    corpus = find_corpus(name)
    if source == target or not (_LANGUAGE.fullmatch(source) and _LANGUAGE.fullmatch(target)):
        raise SmtError(f"expected two language codes such as sv and en, not {source} and {target}")
    pair = "-".join(sorted([source, target]))
    address = (mirror or _catalogue()["address"]).rstrip("/")
    url = f"{address}/OPUS-{corpus.opus_name}/{corpus.version}/moses/{pair}.txt.zip"
    path = Path(folder or pooch.os_cache("smt"), f"{corpus.opus_name}-{corpus.version}.{pair}.zip")
    if path.exists():
        try:
            _check(path, str(path), source, target)
        except SmtError as error:
            log.warning("%s", error)
            path.unlink()

    def download_and_check(url: str, partial: str, cache: object) -> None:
        log.info("Downloading %s", url)
        with requests.get(url, stream=True, timeout=30) as reply, Path(partial).open("wb") as file:
            reply.raise_for_status()
            blocks = math.ceil(int(reply.headers.get("Content-Length", 0)) / _BLOCK_BYTES)
            file.writelines(track(reply.iter_content(_BLOCK_BYTES), "Downloading", blocks or None))
        _check(partial, f"the download from {url}", source, target)

    pooch.get_logger().setLevel(logging.WARNING)
    try:
        # The file takes its name only after the check, so a broken one is never found again.
        pooch.retrieve(url, None, path.name, path.parent, downloader=download_and_check)
    except requests.RequestException as error:
        if error.response is not None and error.response.status_code == 404:
            raise SmtError(f"{corpus.name} has no {pair} part: nothing is at {url}") from None
        raise SmtError(f"could not download {url}: {error}") from None
    log.info("%s. Licence: %s. Credit: %s; OPUS (Tiedemann 2012).", name, *corpus[-2:])
    return path


def _check(path: PathLike, name: str, source: str, target: str) -> None:
    with open_archive(path, name) as archive:
        if damaged := archive.testzip():
            raise SmtError(f"{name} is damaged: {damaged} fails its checksum")
        for language in (source, target):
            if not any(member.endswith(f".{language}") for member in archive.namelist()):
                raise SmtError(f"{name} holds no .{language} file")
