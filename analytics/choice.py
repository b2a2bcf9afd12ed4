"""Picks the database for a question: by keyword first, then by meaning."""

from collections.abc import Sequence

from analytics import facts, lexer
from analytics.registry import Database
from core.errors import JipsabuError
from core.settings import Settings

_CLEAR_LEAD = 0.03


def by_keyword(question: str, databases: Sequence[Database]) -> list[Database]:
    """Those whose catalogue knows most of the question's words; all of them if none knows any."""
    text = lexer.normalise(question[:400])

    def score(database: Database) -> tuple[bool, int]:
        terms = [t for t in lexer.tokens(text, facts.lexicon(database, stored=False)) if t.senses]
        named = any(sense.kind == "database" for term in terms for sense in term.senses)
        return named, sum(len(term.text) for term in terms)

    scores = [score(database) for database in databases]
    best = [database for database, own in zip(databases, scores, strict=True) if own == max(scores)]
    return [d for d in best if not d.sample and max(scores)[1]] or best


def by_meaning(settings: Settings, question: str, databases: Sequence[Database]) -> Database | None:
    """The nearest by vectors, if embeddings are configured and one of several clearly leads."""
    if not settings.embeddings:
        return None
    from ingest.documents.embeddings import embedder

    described = [f"{d.catalogue.title}. {d.catalogue.description}\n{facts.offer(d)}" for d in databases]
    try:
        model = embedder(settings)
        if not model.knows_meaning:
            return None
        vectors = model.embed([question, *described])
    except JipsabuError:
        return None
    ranked = sorted(
        zip((vectors[1:] @ vectors[0]).tolist(), range(len(databases)), strict=True), reverse=True
    )
    return databases[ranked[0][1]] if ranked[0][0] - ranked[1][0] >= _CLEAR_LEAD else None
