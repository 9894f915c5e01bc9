"""How common each class is, judged from few labels, and guesses that keep to those shares."""

from dataclasses import dataclass

import numpy as np

from spkgdiag.common.arrays import Floats, Integers

CONCENTRATIONS = np.geomspace(0.3, 100, 12)
"""Of a Dirichlet prior on the shares: from very uneven classes to even ones."""
MOST_SLACK, HALF_SLACK_AT = 0.7, 5
ROUNDS = 5
TINY = 1e-30


@dataclass(frozen=True)
class Shares:
    expected: Floats
    """It is 0 for a class that has no label."""
    slack: float
    """How far guesses may stray from that. Uneven shares are harder to estimate."""

    @classmethod
    def of(cls, counts: Integers) -> "Shares":
        """Counts that chance could have given to even classes are mostly evened out."""
        from scipy.special import gammaln, softmax  # Slow to import, and only fitting needs it.

        seen, prior = counts[counts > 0], CONCENTRATIONS[:, None]
        total = len(seen) * prior
        evidence = (gammaln(seen + prior) - gammaln(prior)).sum(axis=1, keepdims=True)
        belief = softmax(evidence + gammaln(total) - gammaln(total + seen.sum()))
        expected = (belief * (counts + prior) / (seen.sum() + total)).sum(axis=0) * (counts > 0)
        slack = MOST_SLACK * (belief / (1 + prior / HALF_SLACK_AT)).sum()
        return cls(expected.astype(np.float32), float(slack))

    def balanced(self, logits: Floats) -> tuple[Floats, Floats]:
        """Probabilities whose means are near the shares, by Sinkhorn's scaling, and the offsets to
        the logits that give them. Unchecked, one class's guesses swallow their neighbours'."""
        odds = np.exp((logits - logits.max(axis=1, keepdims=True)).clip(min=-40))

        def means(scales: Floats) -> Floats:
            return np.asarray(scales * (1 / (odds @ scales) @ odds) / len(odds))

        scales = self.expected
        wanted = scales ** (1 - self.slack) * means(scales) ** self.slack
        for _ in range(ROUNDS):
            scales = scales * wanted / (means(scales) + 1e-9)
            scales /= scales.sum()
        odds *= scales
        return odds / odds.sum(axis=1, keepdims=True), np.log(scales + TINY)
