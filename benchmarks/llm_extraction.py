"""How close LLM extraction comes to the ideal, against a mock. Run it on an idle machine.

python benchmarks/llm_extraction.py
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from spkgdiag.extraction.llm.extractor import LLMExtractor
from spkgdiag.extraction.llm.settings import LLMSettings

ROOT = Path(__file__).resolve().parents[1]
RECORDS, SECONDS_A_REPLY, CONCURRENCY, TARGET = 2000, 0.2, 32, 1.3
DIALOGUE = (
    "Patient: I have had a cough and a headache since visit {}.\n"
    "Doctor: Any fever?\nPatient: Yes, since last night.\n"
    + "Doctor: How have you been otherwise?\nPatient: Much as usual, thank you.\n"
    * 10
)


@contextmanager
def mock_server() -> Iterator[str]:
    """In a process of its own, so that it doesn't share the client's interpreter lock."""
    command = [sys.executable, "-m", "tests.openai_mock", str(SECONDS_A_REPLY)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe, text=True) as server:
        assert server.stdout
        yield server.stdout.readline().strip()


def settings_for(url: str) -> LLMSettings:
    return LLMSettings(
        model="mock",
        options={},
        max_characters=8000,
        batch=False,
        batch_poll_seconds=60,
        base_url=url,
        api_key_env=None,
        concurrency=CONCURRENCY,
        requests_per_minute=None,
        tokens_per_minute=None,
        timeout_seconds=120,
        retries=0,
    )


def timed(extractor: LLMExtractor, texts: list[str]) -> tuple[float, float]:
    """Seconds on the clock, and of CPU."""
    clock, cpu = time.perf_counter(), time.process_time()
    findings = extractor.extract(texts, [str(number) for number in range(len(texts))])
    assert (findings.list.len() == 3).all()
    return time.perf_counter() - clock, time.process_time() - cpu


def main() -> None:
    texts = [DIALOGUE.format(number) for number in range(RECORDS)]
    ideal = RECORDS * SECONDS_A_REPLY / CONCURRENCY
    with mock_server() as url, tempfile.TemporaryDirectory() as cache_dir:
        extractor = LLMExtractor(settings_for(url), Path(cache_dir))
        seconds, cpu = timed(extractor, texts)
        cached, _ = timed(extractor, texts)
    print(f"{RECORDS} records at concurrency {CONCURRENCY}: {seconds:.2f} s")
    print(f"ratio to the ideal {ideal} s: {seconds / ideal:.2f} (target: under {TARGET})")
    print(f"client CPU a request, imports and cache included: {1000 * cpu / RECORDS:.1f} ms")
    print(f"again, from the cache: {cached:.2f} s")


if __name__ == "__main__":
    main()
