"""A Dask scheduler and one-thread workers, as processes that listen on loopback only."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from distributed import Client

import smt

_PRIVATE = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster(NamedTuple):
    address: str
    client: Client
    scheduler: subprocess.Popen[bytes]
    workers: list[subprocess.Popen[bytes]]


@contextmanager
def local_cluster(workers: int) -> Iterator[Cluster]:
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        environment = os.environ | {
            "PYTHONPATH": str(Path(smt.__file__).parents[1]),
            "OPENBLAS_NUM_THREADS": "1",
            "DASK_TEMPORARY_DIRECTORY": folder,
        }

        def start(*words: str) -> subprocess.Popen[bytes]:
            command = [sys.executable, "-m", "dask", *words, *_PRIVATE]
            process = subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        card = Path(folder, "scheduler.json")
        scheduler = start("scheduler", "--port", "0", "--scheduler-file", str(card))
        while not (card.exists() and card.read_text().endswith("}")):
            if scheduler.poll() is not None:
                raise RuntimeError("dask scheduler did not start")
            time.sleep(0.05)
        address = json.loads(card.read_text())["address"]
        options = "--nthreads", "1", "--no-nanny", "--memory-limit", "0"
        processes = [start("worker", address, *options) for _ in range(workers)]
        client = stack.enter_context(Client(address, set_as_default=False))
        client.wait_for_workers(workers, timeout=60)
        yield Cluster(address, client, scheduler, processes)
