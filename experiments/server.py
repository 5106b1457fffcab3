"""`smt serve` on loopback: latency, throughput, memory, fairness, and kills while teaching.

python -m experiments.server MODEL [--requests N] [--lines N] [--kills N]

The model translates Swedish into English, and only a copy of it is taught. No sentence comes again
until the server's cache has dropped it. The clients run on the same machine.
"""

import argparse
import asyncio
import itertools
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, contextmanager, suppress
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import psutil

from experiments.harness import SMT, print_table, run
from experiments.throughput import inputs

CLIENTS, BATCHES = 16, (1000, 5000)


@contextmanager
def serving(model: Path) -> Iterator[tuple[int, psutil.Popen]]:
    """Its port, and its process."""
    command = [*SMT, "serve", str(model), "--port", "0"]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield int(server.stdout.readline().rpartition(":")[2]), server
        finally:
            with suppress(psutil.NoSuchProcess):
                server.kill()


async def answers(port: int, path: str, requests: Any) -> AsyncIterator[tuple[Any, float]]:
    """Each request's answer and its milliseconds. A library's client would cost more than both."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    head = f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
    try:
        for values in requests:
            start, body = time.perf_counter(), json.dumps({"source": "sv", "target": "en"} | values)
            writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
            headers = await reader.readuntil(b"\r\n\r\n")
            size = int(headers.partition(b"content-length:")[2].split()[0])
            yield json.loads(await reader.readexactly(size)), 1000 * (time.perf_counter() - start)
    finally:
        writer.close()


async def timed(port: int, texts: Any, clients: int = 1) -> tuple[list[float], float]:
    """Each request's milliseconds, and the seconds of all. Any error ends the benchmark."""
    requests, times, start = ({"q": text} for text in texts), [], time.perf_counter()

    async def client() -> None:
        async for answer, milliseconds in answers(port, "/translate", requests):
            if "translatedText" not in answer:
                sys.exit(f"a request failed: {answer}")
            times.append(milliseconds)

    await asyncio.gather(*(client() for _ in range(clients)))
    return times, time.perf_counter() - start


def spread(times: list[float]) -> str:
    return f"median {median(times):.1f} ms, 99th percentile {quantiles(times, n=100)[-1]:.0f} ms"


def load(model: Path, lines: list[str], requests: int) -> Iterator[tuple[str, str]]:
    with serving(model) as (port, server):
        times, _ = asyncio.run(timed(port, lines[:1000]))
        yield "One sentence at a time", spread(times)
        stream, times, seconds, sizes = itertools.cycle(lines[1000:]), [], [], []
        for _ in range(10):
            own, took = asyncio.run(timed(port, itertools.islice(stream, requests // 10), CLIENTS))
            times += own
            seconds.append(took)
            sizes.append(f"{server.memory_info().rss >> 20}")
        rates = f"{len(times) / sum(seconds):.0f} a second, and {len(own) / max(seconds):.0f}"
        yield f"{len(times):,} requests from {CLIENTS} clients", f"{rates} in the slowest tenth"
        yield "Their latency; none failed", spread(times)
        yield "MB after each tenth", ", ".join(sizes)


def batches(model: Path, lines: list[str], file: Path) -> Iterator[tuple[str, str]]:
    seconds = []
    for own in lines[:1], lines:
        file.write_text("".join(f"{line}\n" for line in own), "utf-8")
        seconds.append(run([*SMT, "translate", model, file, "--format", "text"], 2).seconds)
    net = seconds[1] - seconds[0]
    yield f"{len(lines):,} lines by the command", f"{seconds[1]:.2f} s; {net:.2f} s after starting"
    for size in BATCHES:
        lists = [lines[start : start + size] for start in range(0, len(lines), size)]
        seconds = []
        for _ in range(2):  # As for the command, the quicker counts.
            with serving(model) as (port, _):
                seconds.append(asyncio.run(timed(port, lists))[1])
        yield f"The same in lists of {size:,}", f"{min(seconds):.2f} s"


async def beside_a_document(model: Path, lines: list[str]) -> tuple[str, str]:
    document = "\n".join(lines[1000:])[:700_000]
    with serving(model) as (port, _):
        long = asyncio.create_task(timed(port, [document]))
        times, _ = await timed(port, itertools.takewhile(lambda _: not long.done(), lines[:1000]))
        took = (await long)[1]
    return f"One sentence, beside {len(document):,} characters ({took:.1f} s)", spread(times)


async def kills(model: Path, lines: list[str], count: int) -> tuple[str, str]:
    pairs = ({"q": line, "s": f"Correction {n}."} for n, line in enumerate(lines))
    acknowledged, chance = set(), random.Random(0)

    async def teach(port: int, begun: asyncio.Event) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            for pair in pairs:
                async with aclosing(answers(port, "/suggest", [pair])) as answer:
                    assert (await anext(answer))[0]["success"]
                acknowledged.add((pair["q"].strip(), pair["s"]))
                begun.set()

    for _ in range(count):
        with serving(model) as (port, server):
            begun = asyncio.Event()
            teachers = asyncio.gather(*(teach(port, begun) for _ in range(4)))
            await asyncio.wait_for(begun.wait(), 300)
            await asyncio.sleep(chance.uniform(0, 0.3))
            server.kill()
            await teachers
    listed = map(json.loads, run([*SMT, "lessons", model, "--json"]).out.split("\n")[:-1])
    lost = acknowledged - {(each["source"], each["target"]) for each in listed}
    return f"{count} kills while 4 clients teach", f"{len(lost)} of {len(acknowledged):,} lost"


def rows(options: argparse.Namespace, scratch: Path) -> Iterator[tuple[str, str]]:
    lines = [line.decode() for line in inputs(60_000)[2] if line.strip()]
    if options.requests:
        yield from load(options.model, lines, options.requests)
    if options.lines:
        yield from batches(options.model, lines[: options.lines], scratch / "in.sv")
        yield asyncio.run(beside_a_document(options.model, lines))
    if options.kills:
        copy = shutil.copytree(options.model, scratch / "model")
        yield asyncio.run(kills(copy, lines, options.kills))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--requests", type=int, default=100_000)
    parser.add_argument("--lines", type=int, default=20_000)
    parser.add_argument("--kills", type=int, default=20)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print_table(["Task", "Result"], rows(options, Path(scratch)))


if __name__ == "__main__":
    main()
