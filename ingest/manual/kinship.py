"""How near in meaning a question's words are to an entry's, for words that no list connects."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from ingest.manual.terms import Term
from korean import meanings

_READ_CHARS, _SCALE, _CLOSE = 600, 10, 0.62


def measure(
    question: str, weights: Mapping[Term, float], entries: Sequence[tuple[str, str]]
) -> list[dict[str, float]]:
    """For each title and body: how much nearer than the others it is, word by word of the question."""
    titles = [list(meanings.words(title)) for title, _ in entries]
    bodies = [list(meanings.words(body[:_READ_CHARS])) for _, body in entries]
    vocabulary = list({word for words in (*titles, *bodies) for word in words})
    found = [{"akin_title": 0.0, "akin_body": 0.0, "akin_word": 0.0} for _ in entries]
    for word, (_, start) in meanings.words(question).items():
        term = next((term for term in weights if term.span[0] <= start < term.span[1]), None)
        if term is None:
            continue
        share = _SCALE * weights[term] / sum(weights.values())
        alike = dict(zip(vocabulary, meanings.likeness(word, vocabulary), strict=True))
        alike.pop(word, None)  # The word itself is counted elsewhere.
        usual = fmean(alike.values() or [0])
        for name, texts in (("akin_title", titles), ("akin_body", bodies)):
            best = [max((alike.get(other, usual) for other in text), default=usual) for text in texts]
            for features, value, (title, body) in zip(found, best, entries, strict=True):
                features[name] += share * (value - fmean(best))
                if not term.pattern.search(f"{title} {body}"):
                    features["akin_word"] = max(features["akin_word"], share * (value - _CLOSE))
    return found
