"""`spkgdiag serve` on loopback, asked about the patients of a file. It is the clients, too.

python benchmarks/serving.py results/example/model results/example/simulated_consultations.jsonl
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import cycle, islice, takewhile
from pathlib import Path
from statistics import median, quantiles
from typing import Any
from urllib.parse import urlsplit

import psutil
from tabulate import tabulate

import spkgdiag
from spkgdiag.diagnosis.model import Model
from spkgdiag.records.new_files import read_unlabelled

PATIENTS, CLIENTS, BATCH = 400, 16, 10_000
Rows = Iterator[tuple[str, float]]


class Client:
    def __init__(self, port: int) -> None:
        self._connection = HTTPConnection("127.0.0.1", port)

    def post(self, path: str, body: object) -> bytes:
        self._connection.request(
            "POST", path, json.dumps(body), {"Content-Type": "application/json"}
        )
        response = self._connection.getresponse()
        answer = response.read()
        if response.status != 200:
            raise RuntimeError(answer.decode())
        return answer


def patients_of(file: Path, model: Model) -> list[dict[str, Any]]:
    records = read_unlabelled(file, None, model.columns).records[:PATIENTS]
    return [
        {
            "text": text,
            "symptoms": [found["symptom"] for found in findings or []],
            "extras": dict(
                pair.split("=", 1) for pair in extras or [] if " " not in pair.split("=")[0]
            ),
        }
        for text, findings, extras in records.select("text", "findings", "extras").rows()
    ]


def milliseconds(action: Callable[..., object], *arguments: Any, **options: Any) -> float:
    started = time.perf_counter()
    action(*arguments, **options)
    return 1000 * (time.perf_counter() - started)


def megabytes(server: psutil.Process) -> float:
    """What the processes share is counted once."""
    processes = [server, *server.children(recursive=True)]
    return float(sum(process.memory_full_info().pss for process in processes) / 1e6)


def one_client(port: int, model: Model, patients: list[dict[str, Any]]) -> Rows:
    post = Client(port).post
    served = median(milliseconds(post, "/predict", patient) for patient in patients)
    yield "/predict, one client: median ms", served
    direct = median(milliseconds(model.predict, **patient) for patient in patients)
    yield "Its multiple of the call in Python", served / direct
    post = Client(port).post
    sentence = {"text": "I have a cough and a fever but no headache"}
    yield (
        "/predict, one sentence: median ms",
        median(milliseconds(post, "/predict", sentence) for _ in patients),
    )
    yield "/ask: median ms", median(milliseconds(post, "/ask", patient) for patient in patients)


def many_clients(
    port: int, server: psutil.Process, patients: list[dict[str, Any]], seconds: int
) -> Rows:
    """Each asks again as soon as it is answered, and checks every byte against a lone answer."""
    post = Client(port).post
    expected = [(patient, post("/predict", patient)) for patient in patients]
    end = time.perf_counter() + seconds

    def keep_asking(number: int) -> list[bool]:
        post, own = Client(port).post, islice(cycle(expected), 25 * number, None)
        in_time = takewhile(lambda _: time.perf_counter() < end, own)
        return [post("/predict", patient) == answer for patient, answer in in_time]

    with ThreadPoolExecutor(CLIENTS) as clients:
        running = clients.map(keep_asking, range(CLIENTS))
        time.sleep(seconds / 6)
        early, are_right = megabytes(server), [right for own in running for right in own]
    yield f"{CLIENTS} clients: requests a second", len(are_right) / seconds
    yield "Wrong answers", are_right.count(False)
    yield f"MB after {seconds / 6:.0f} s", early
    yield f"MB after {seconds} s", megabytes(server)


def beside_a_batch(port: int, patients: list[dict[str, Any]]) -> Rows:
    batch, post = list(islice(cycle(patients), BATCH)), Client(port).post
    with ThreadPoolExecutor(1) as other:
        large = other.submit(milliseconds, Client(port).post, "/predict?top=5", batch)
        meanwhile = takewhile(lambda _: not large.done(), cycle(patients))
        times = [milliseconds(post, "/predict", patient) for patient in meanwhile]
    yield f"A batch of {BATCH:,}: patients a second", 1000 * BATCH / large.result()
    yield "One patient meanwhile: median ms", median(times)
    yield "Its 99th percentile", quantiles(times, n=100)[-1]
    yield "Its slowest", max(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("file", type=Path, help="of patients, as predict takes")
    parser.add_argument("--seconds", type=int, default=60, help="for which the clients go on")
    options = parser.parse_args()
    command = [Path(sys.executable).with_name("spkgdiag"), "serve", options.model, "--port", "0"]
    model = spkgdiag.load(options.model)
    patients, started = patients_of(options.file, model), time.perf_counter()
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = urlsplit(server.stdout.readline().split()[2]).port
            assert port
            rows = [("Ready after: s", time.perf_counter() - started)]
            rows += one_client(port, model, patients)
            rows += many_clients(port, server, patients, options.seconds)
            rows += beside_a_batch(port, patients)
        finally:
            server.terminate()
    print(tabulate(rows, floatfmt=".1f"))


if __name__ == "__main__":
    main()
