"""The guides: short checked answers, and the bridge from everyday words to the law."""

from collections.abc import Sequence

from core.evidence import Evidence, Json
from core.settings import Settings
from ingest.guides.guide import Guide, is_guide
from ingest.laws.lookup import cite, cite_ruling, has_changed
from ingest.laws.store import status
from korean.dates import format_date

__all__ = ["citing", "get", "is_guide", "law_status", "outdated", "search"]

RELATED = 0.12
"""Below this score a guide shares only stray syllables with a question."""


def get(settings: Settings, guide_id: str, collections: Sequence[str] | None = None) -> Evidence | None:
    """A guide as evidence, with its articles and judgments in `cites`."""
    from ingest.guides.library import shelf

    guide = shelf(settings).get(guide_id)
    return (
        _evidence(settings, guide)
        if guide and guide.collection in (collections or [guide.collection])
        else None
    )


def search(
    settings: Settings, query: str, collection: str | Sequence[str] | None = None, top_k: int = 3
) -> list[Evidence]:
    """The nearest guides of the collections given, or of all. `score` (0 to 1) compares across queries."""
    from ingest.guides.library import load

    matches = load(settings).matcher.match(
        query, [collection] if isinstance(collection, str) else collection, top_k
    )
    return [_evidence(settings, m.guide, round(m.score, 3)) for m in matches if m.score >= RELATED]


def citing(
    settings: Settings, cited: Sequence[Evidence], query: str, collections: Sequence[str] | None = None
) -> list[Evidence]:
    """Two guides that rest on these articles or rulings; the plainest account of the article comes first."""
    from ingest.guides.library import load
    from ingest.guides.matching import Match
    from ingest.keywords import tokens

    library = load(settings)
    articles, numbers = {(e.law, e.article) for e in cited}, {e.number for e in cited}
    titles = " ".join(evidence.title.partition("(")[2] for evidence in cited)
    pairs = set(tokens(titles))

    def aptness(match: Match) -> float:
        """Of the guides that an article governs, the most asked for whose own title is most like it."""
        governed = bool(articles.intersection(match.guide.articles[:1]))
        alike = len(pairs.intersection(tokens(match.guide.title))) / len(tokens(match.guide.title) or [0])
        return governed + alike + match.score + len(match.guide.asks) / 100

    matches = [
        match
        for match in library.matcher.match(f"{query} {titles}", collections, len(library.guides))
        if articles.intersection(match.guide.articles) or numbers.intersection(match.guide.cases)
    ]
    best = sorted(matches, key=aptness, reverse=True)[:2]
    return [_evidence(settings, match.guide, round(match.score, 3)) for match in best]


def law_status(settings: Settings) -> Json:
    """What the law store holds, with the guides whose article has changed."""
    found = status(settings)
    return {**found, "changed_guides": outdated(settings) if found["synced"] else {}}


def outdated(settings: Settings) -> dict[str, list[str]]:
    """By guide id, the cited articles whose synced text is no longer the one that it was checked against."""
    from ingest.guides.library import shelf

    found = {guide.id: _changed(settings, guide) for guide in shelf(settings).values()}
    return {guide_id: articles for guide_id, articles in found.items() if articles}


def _changed(settings: Settings, guide: Guide) -> list[str]:
    return [f"{law} {label}" for law, label in guide.articles if has_changed(settings, law, label)]


def _evidence(settings: Settings, guide: Guide, score: float = 0.0) -> Evidence:
    cited = [cite(settings, law, label) for law, label in guide.articles]
    cited += [cite_ruling(settings, number) for number in guide.cases]
    cites = [evidence for evidence in cited if evidence]
    warnings = list(dict.fromkeys(evidence.warning for evidence in cites if evidence.warning))
    if changed := _changed(settings, guide):
        warnings.insert(
            0,
            f"이 안내를 작성한 뒤 근거 조문({', '.join(changed)})이 바뀌었습니다. "
            "안내가 현행 법령과 다를 수 있으니 원문을 꼭 확인해 주세요.",
        )
    if passed := [day for day in guide.last_days if day < settings.now().date()]:
        warnings.insert(
            0,
            f"이 안내에 나오는 기한({', '.join(map(format_date, passed))})이 지났습니다. "
            "연장되었는지 확인하지 못했으니 최신 기준을 확인해 주세요.",
        )
    return Evidence(
        kind="guide",
        title=guide.title,
        text=guide.text,
        guide=guide.id,
        effective=guide.as_of.isoformat(),
        cites=cites,
        warning=" ".join(warnings) or None,
        score=score,
    )
