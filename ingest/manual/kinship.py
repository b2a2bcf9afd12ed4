"""How near in meaning a question's words are to an entry's, for words that no list connects."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from ingest.manual.terms import Term
from korean import morphemes

_READ_CHARS, _SCALE = 600, 10


def measure(question: str, weights: Mapping[Term, float], texts: Sequence[str]) -> list[float]:
    """For each text: how much nearer than the others it is, word by word of the question."""
    words = [list(morphemes.known_words(text[:_READ_CHARS])) for text in texts]
    vocabulary = list({word for own in words for word in own})
    found = [0.0] * len(texts)
    for word, start in morphemes.known_words(question).items():
        weight = max((w for term, w in weights.items() if term.span[0] <= start < term.span[1]), default=0)
        alike = dict(zip(vocabulary, morphemes.likeness(word, vocabulary), strict=True))
        alike.pop(word, None)  # The word itself is counted elsewhere.
        usual = fmean(alike.values() or [0])
        best = [max((alike.get(other, usual) for other in own), default=usual) for own in words]
        share, middle = _SCALE * weight / sum(weights.values()), fmean(best)
        found = [so_far + share * (value - middle) for so_far, value in zip(found, best, strict=True)]
    return found
