"""How alike words are in meaning, by the vectors inside Kiwi's language model."""

from collections.abc import Sequence
from functools import lru_cache

from korean.morphemes import _kiwi, _lock

_CONTENT = ("NNG", "NNP", "XR", "VV", "VA")


@lru_cache(maxsize=4096)
def words(text: str) -> dict[int, tuple[str, int]]:
    """The content words that the model knows: by number, each one's form and where it starts."""
    with _lock:
        tokens = _kiwi().tokenize(text)
    return {t.id: (t.form, t.start) for t in tokens if t.tag.partition("-")[0] in _CONTENT and not t.oov}


def likeness(word: int, others: Sequence[int]) -> list[float]:
    """Cosines. Unrelated words reach about 0.5, so only differences tell."""
    with _lock:
        found = [float(_kiwi().morpheme_similarity(word, other)) for other in others]
    return [value if value > 0 else 0.0 for value in found]
