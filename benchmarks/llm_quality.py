"""How well a chat model reads with our prompt, beside the offline extractor.

LLAMA_MODEL=HuggingFaceTB/SmolLM2-1.7B-Instruct .ci/llama-server \\
    .venv/bin/python benchmarks/llm_quality.py
"""

import argparse
import os
from dataclasses import replace
from pathlib import Path

from tabulate import tabulate

from llm_extraction import settings_for
from samples import SHARED, Findings, overlap_scores, read_conll, read_lines, status_of
from spkgdiag.common.errors import InputError
from spkgdiag.extraction.preprocessor import Preprocessor
from spkgdiag.extraction.settings import ExtractionSettings
from spkgdiag.records.schema import record_table

SENTENCES = 100
OPTIONS = {"temperature": 0, "max_tokens": 300}


def read(reader: Preprocessor, text: str, cache_dir: Path) -> Findings | None:
    """None where the model gives no usable reply."""
    try:
        found = reader.extract(record_table([{"id": "1", "text": text}]), cache_dir)
    except InputError:
        return None
    return list(found.to_list()[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=SHARED)
    parser.add_argument("--cache-dir", type=Path, default=Path("cache"))
    arguments = parser.parse_args()
    wordings = read_lines(arguments.shared / "faults/wordings.jsonl")
    held_out = read_conll(arguments.shared / "samples/psytar.conll")[1::2]
    sentences = held_out[:: len(held_out) // SENTENCES][:SENTENCES]
    llm = replace(
        settings_for(os.environ["LLAMA_SERVER_URL"]),
        model=os.environ["LLAMA_MODEL"],
        options=OPTIONS,
        concurrency=1,
        timeout_seconds=600,
    )
    rows = []
    for settings in (ExtractionSettings("offline", None), ExtractionSettings("llm", llm)):
        reader = Preprocessor(settings)
        texts = [*(row["text"] for row in wordings), *(sentence.text for sentence in sentences)]
        replies = [read(reader, text, arguments.cache_dir) for text in texts]
        found = [findings or [] for findings in replies]
        right = sum(
            findings is not None and status_of(row["symptom"], findings) == row["expected"]
            for row, findings in zip(wordings, replies, strict=False)
        )
        rows.append(
            {
                "extractor": settings.extractor,
                "wordings right": f"{right} of {len(wordings)}",
                **overlap_scores(sentences, found[len(wordings) :]),
                "no usable reply": f"{replies.count(None)} of {len(texts)}",
            }
        )
    print(tabulate(rows, "keys", floatfmt=".3f"))


if __name__ == "__main__":
    main()
