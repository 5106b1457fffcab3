"""Run each page's examples from top to bottom, in one folder and one Python namespace."""

import contextlib
import doctest
import functools
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from tests.docs.pages import MANUAL, commands, examples, for_each
from tests.docs.workbench import TRAIN, furnish

# Installing, benchmarks and starting a cluster or a server. The tests start their own.
NOT_RUN = re.compile(
    r"(\w+=\S+ )?(make|pip|git|dask|smt serve|curl|python -m experiments|python tasks.py)\b"
)
# A line that calls one of these runs only where it is installed.
PEERS = {"fast_align", "atools", "eflomal-align", "lmplz", "build_binary", "query", "moses2"}
NEEDS_SHELL = re.compile(r"[|<>$*;&]")
REMOTE = re.compile(r"://(?!127\.0\.0\.1[:/])|fetch_corpus")


class Mirror(BaseHTTPRequestHandler):
    """Serves the sample as every corpus."""

    def do_GET(self):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as archive:
            for language, lines in zip(("sv", "en"), TRAIN):
                archive.writestr(f"Sample.en-sv.{language}", "\n".join(lines) + "\n")
        self.send_response(200)
        self.end_headers()
        self.wfile.write(data.getvalue())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def localise():
    """Point an example at a corpus server or a cluster on this machine, started on first use."""
    with contextlib.ExitStack() as stack:

        @functools.cache
        def mirror():
            server = stack.enter_context(HTTPServer(("127.0.0.1", 0), Mirror))
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            stack.callback(server.shutdown)
            return f"http://127.0.0.1:{server.server_port}"

        @functools.cache
        def scheduler():
            from experiments.cluster import local_cluster

            return stack.enter_context(local_cluster(1)).address

        def localised(code):
            code = re.sub(r"corpora fetch", lambda found: f"{found[0]} --mirror {mirror()}", code)
            code = re.sub(r"(scheduler[ =]\W?)[\w.:/-]+", lambda flag: flag[1] + scheduler(), code)
            assert not REMOTE.search(code), "an example must not leave this machine"
            return code

        yield localised


@pytest.fixture(scope="module")
def workbench(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workbench")
    furnish(folder)
    return folder


@pytest.fixture
def shell(smt, localise, workbench, tmp_path, monkeypatch):
    """Run a line in a fresh copy of the workbench, and give what it prints."""
    monkeypatch.chdir(shutil.copytree(workbench, tmp_path / "work"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)

    def run(line):
        programs = {part.split()[0] for part in re.split(r" \| ", line)}
        if NOT_RUN.match(line) or not all(map(shutil.which, programs & PEERS)):
            return ""
        line = localise(line).replace("--model lstm", "--model lstm --epochs 1 --threads 1")
        words = shlex.split(line, comments=True)
        if words[0] == "smt" and not NEEDS_SHELL.search(" ".join(words)):
            status, out, err = smt(*words[1:])  # In this process, which saves a second.
        else:
            bash = ["bash", "-eo", "pipefail", "-c", line]
            done = subprocess.run(bash, input="", capture_output=True, encoding="utf-8")
            status, out, err = done.returncode, done.stdout, done.stderr
        assert status == 0, f"{line}\n{err}"
        return out

    return run


@for_each([page for page in MANUAL if page.name != "benchmarks.md"])
def test_examples_run_and_print_what_the_page_shows(page, shell, localise, capsysbinary):
    namespace = {}
    for example in examples(page):
        place = f"{page.name}, line {example.line}"
        assert example.language in ("sh", "python"), f"{place}: mark it sh, python or text"
        if example.language == "sh":
            printed = "".join(map(shell, commands(example)))
        else:
            exec(compile("\n" * example.line + localise(example.code), page, "exec"), namespace)
            printed = capsysbinary.readouterr().out.decode()
        if example.output is not None:
            loosely = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            same = doctest.OutputChecker().check_output(example.output, printed, loosely)
            assert same, f"{place} printed:\n{printed}"
