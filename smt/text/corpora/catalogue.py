"""Public corpora: the catalogue, and downloads from OPUS."""

import logging
import re
import tomllib
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from smt.formats.archive import open_archive
from smt.runtime.errors import SmtError
from smt.runtime.files.locks import claim
from smt.runtime.files.output import PathLike, move, writing_to

log = logging.getLogger(__name__)

_OPUS_RELEASE = re.compile(r"(\w[\w.-]*):[vV]([\w.-]+)", re.ASCII)
_LANGUAGE = re.compile(r"([A-Za-z]{2,})((?:[-_@.][A-Za-z0-9]+)*)")  # toki, pt_br, es_419, sr_Latn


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
    release, corpora = _OPUS_RELEASE.fullmatch(name), list_corpora()
    for corpus in corpora:
        if (release[1] if release else name).lower() in (corpus.name, corpus.opus_name.lower()):
            return corpus._replace(version=f"v{release[2]}") if release else corpus
    if release:
        return PublicCorpus(name, release[1], f"v{release[2]}")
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
    corpus, languages = find_corpus(name), sorted({_opus_code(source), _opus_code(target)})
    if len(languages) < 2:
        raise SmtError(f"expected two language codes such as sv and en, not {source} twice")
    pair = "-".join(languages)
    address = (mirror or _catalogue()["address"]).rstrip("/")
    url = f"{address}/OPUS-{corpus.opus_name}/{corpus.version}/moses/{pair}.txt.zip"
    folder = Path(folder or platformdirs.user_cache_path("smt"))
    path = folder / f"{corpus.opus_name}-{corpus.version}.{pair}.zip"
    if path.exists():
        try:
            _check(path, str(path), languages)
        except SmtError as error:
            log.warning("%s", error)
            path.unlink()
    if not path.exists():
        missing = f"{corpus.name} has no {pair} part, or OPUS spells a name otherwise"
        _download(url, path, languages, missing)
    log.info("%s. Licence: %s. Credit: %s; OPUS (Tiedemann 2012).", name, *corpus[-2:])
    return path


def _opus_code(language: str) -> str:
    """OPUS writes both `pt_br` and `pt_BR`, so only the language itself is put in lowercase."""
    if not (code := _LANGUAGE.fullmatch(language)):
        raise SmtError(f"expected two language codes such as sv and en, not {language}")
    return code[1].lower() + code[2].replace("-", "_")


def _download(url: str, path: Path, languages: list[str], missing: str) -> None:
    """The file takes its name only after the check. Until then it waits, even for another run."""
    from requests import RequestException

    from smt.runtime.files.download import download

    path.parent.mkdir(parents=True, exist_ok=True)
    with claim([path.with_name(f".{path.name}.partial")], path) as folder, writing_to(path):
        partial = folder / "download"
        log.info("%s %s", "Resuming" if partial.exists() else "Downloading", url)
        # What an earlier run left may be the start of another file, so it gets a second attempt.
        for is_last in [False, True] if partial.exists() else [True]:
            try:
                download(url, partial)
                _check(partial, f"the download from {url}", languages)
                break
            except RequestException as error:
                if error.response is not None and error.response.status_code == 404:
                    raise SmtError(f"{missing}: nothing is at {url}") from None
                advice = "; the same command resumes it" * partial.exists()
                raise SmtError(f"could not download {url}: {error}{advice}") from None
            except SmtError:
                partial.unlink()
                if is_last:
                    raise
        move(partial, path)


def _check(path: PathLike, name: str, languages: list[str]) -> None:
    with open_archive(path, name) as archive:
        if damaged := archive.testzip():
            raise SmtError(f"{name} is damaged: {damaged} fails its checksum")
        for language in languages:
            if not any(member.endswith(f".{language}") for member in archive.namelist()):
                raise SmtError(f"{name} holds no .{language} file")
