"""A model that stands alone: from a new record to its probabilities, by the workflow's own code."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from spkgdiag.common.arrays import Floats, Integers
from spkgdiag.embedding.encoders import make_encoder
from spkgdiag.embedding.phrases import embed_phrases
from spkgdiag.embedding.settings import EmbeddingSettings
from spkgdiag.extraction.reader import Reader
from spkgdiag.graph.sampling import sample_subgraphs
from spkgdiag.graph.settings import SamplingSettings
from spkgdiag.models.classifier import Classifier
from spkgdiag.records.findings import in_training, incidence, vocabulary


@dataclass(frozen=True)
class Model:
    reader: Reader
    embedding: EmbeddingSettings
    sampling: SamplingSettings
    classifier: Classifier
    patients: pl.DataFrame
    """The training patients' findings and labels."""
    vectors: Floats
    """Of the patients' symptoms."""
    neighbours: Integers
    """The patients' own, for hops beyond the first."""

    @classmethod
    def of(
        cls,
        records: pl.DataFrame,
        vectors: Floats,
        neighbours: Integers,
        reader: Reader,
        embedding: EmbeddingSettings,
        sampling: SamplingSettings,
        classifier: Classifier,
    ) -> "Model":
        """Keeps nothing of the test records, and no id, text or quote of the others."""
        unquoted = pl.element().struct.with_fields(quote=pl.lit(None, pl.String))
        patients = records.filter("training").select(
            pl.col("group").rank("dense"), "label", pl.col("findings").list.eval(unquoted)
        )
        vectors, neighbours = (
            vectors[in_training(records)],
            neighbours[records["training"].to_numpy()],
        )
        return cls(reader, embedding, sampling, classifier, patients, vectors, neighbours)

    def probabilities(self, records: pl.DataFrame, cache_dir: Path) -> Floats:
        """[records, classes]: the mean over the seeds."""
        new = self.reader.read(records.with_columns(training=False), cache_dir)
        everyone = pl.concat([self.patients.with_columns(training=True), new], how="diagonal")
        symptoms = vocabulary(everyone["findings"])
        vectors = self._symptom_vectors(symptoms, cache_dir)
        subgraphs = sample_subgraphs(
            incidence(everyone["findings"], symptoms),
            vectors,
            everyone["training"].to_numpy(),
            self.sampling,
            training_neighbours=self.neighbours,
        )
        scores = self.classifier.predict(everyone, vectors, subgraphs.members, "cpu").scores
        return np.asarray(scores.mean(axis=0))

    def _symptom_vectors(self, symptoms: list[str], cache_dir: Path) -> Floats:
        known = dict(zip(vocabulary(self.patients["findings"]), self.vectors, strict=True))
        unseen = [symptom for symptom in symptoms if symptom not in known]
        vectors = embed_phrases(unseen, make_encoder(self.embedding, "cpu"), cache_dir)
        known |= zip(unseen, vectors, strict=True)
        return np.stack([known[symptom] for symptom in symptoms])
