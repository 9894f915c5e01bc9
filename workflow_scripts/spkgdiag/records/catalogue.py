"""The four public benchmarks: where each file comes from, and its hash."""

from dataclasses import dataclass
from typing import Literal

BenchmarkName = Literal["mz4", "mz10", "dxy", "synthetic"]


@dataclass(frozen=True)
class BenchmarkFile:
    path: str
    """Relative to the mirror folder."""
    origin: str
    """Relative to the download host."""
    sha256: str


@dataclass(frozen=True)
class Benchmark:
    title: str
    files: tuple[BenchmarkFile, ...]
    has_text: bool = False


_DIAFORMER = "jymChen/Diaformer/45491f33145003290278d0eacdc87a1d1d786b2d/data"
_DXFORMER = "lemuria-wchen/DxFormer/0e56c10518fe62aed38c96c2e67b9564d8269e70/data"

BENCHMARKS: dict[str, Benchmark] = {
    "mz4": Benchmark(
        "MZ-4",
        (
            BenchmarkFile(
                "mz4/goal_set.p",
                f"{_DIAFORMER}/muzhi_dataset/goal_set.p",
                "3a9a0ebdc0656e42f63534ce739a28669f9c873067f959c653cf7b64976fbd63",
            ),
        ),
    ),
    "mz10": Benchmark(
        "MZ-10",
        (
            BenchmarkFile(
                "mz10/train_set.json",
                f"{_DXFORMER}/mz10/train_set.json",
                "ddc43001cedb11e3b7fcf2becb2f22ac9ebc4704807e0256e69893226c983403",
            ),
            BenchmarkFile(
                "mz10/test_set.json",
                f"{_DXFORMER}/mz10/test_set.json",
                "58f1bb9010920fabbb30998645b77955e09eabd8e5cbabe34dcb4af1aa6f1bc4",
            ),
        ),
    ),
    "dxy": Benchmark(
        "Dxy",
        (
            BenchmarkFile(
                "dxy/goal_set.p",
                f"{_DIAFORMER}/dxy_dataset/goal_set.p",
                "f315ed2638b19c25a920f04a3740b9f923147189c02121b153c12d40f5f2539b",
            ),
        ),
        has_text=True,
    ),
    "synthetic": Benchmark(
        "Synthetic",
        (
            BenchmarkFile(
                "synthetic/goal_set.p",
                f"{_DIAFORMER}/synthetic_dataset/goal_set.p",
                "5b68c178a81c53d0118bad9e19bb5f7204d83d95684cdc2ebf65041222b8f8e7",
            ),
        ),
    ),
}

ENGLISH_NAMES = {
    "上呼吸道感染": "Upper respiratory infection",
    "小儿便秘": "Constipation",
    "小儿发热": "Fever",
    "小儿咳嗽": "Cough",
    "小儿感冒": "Common cold",
    "小儿手足口病": "Hand, foot and mouth disease",
    "小儿支气管炎": "Bronchitis",
    "小儿支气管肺炎": "Bronchopneumonia",
    "小儿消化不良": "Dyspepsia",
    "小儿腹泻": "Diarrhoea",
    "新生儿黄疸": "Neonatal jaundice",
    "肺炎": "Pneumonia",
    "过敏性鼻炎": "Allergic rhinitis",
}
"""Of the Chinese benchmarks' classes. 小儿 means 'in children'."""


def dataset_title(name: str) -> str:
    return BENCHMARKS[name].title if name in BENCHMARKS else name
