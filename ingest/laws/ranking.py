"""Finds the articles that govern a question.

People and statutes share few words, so three witnesses vote: the articles' own text (read through the
lexicon), the guides that match the question, and the judgments that match it.
"""

from collections import defaultdict

from core.evidence import Evidence
from core.settings import Settings
from ingest.guides import RELATED, lexicon
from ingest.guides.library import load
from ingest.guides.matching import is_commercial
from ingest.keywords import best, tokens
from ingest.laws import indexes, names
from ingest.laws.citations import find_case_numbers, find_citations, named_laws
from ingest.laws.lookup import cite, cite_ruling

Key = tuple[str, str]
Votes = dict[Key, float]

HOME_ACT, SHOP_ACT = "주택임대차보호법", "상가건물 임대차보호법"
P = dict(text=0.6, guide=3.0, case=0.7, ng=8, gp=3.0, decay=0.6, nc=10, cp=2.0, minor=0.6, other=0.3, term=0.6)
_CANDIDATES = 200
_NAMED_LAW = 2.0


def search(settings: Settings, query: str, top_k: int) -> list[Evidence]:
    found = cited(settings, query)
    for (law, label), score in _ranked(settings, query):
        if len(found) >= top_k:
            break
        evidence = cite(settings, law, label)
        if evidence and not any((known.law, known.article) == (evidence.law, label) for known in found):
            found.append(evidence.model_copy(update={"score": round(score, 3)}))
    return found[:top_k]


def cited(settings: Settings, query: str) -> list[Evidence]:
    """The articles and rulings that a query itself cites, so far as they exist."""
    articles = dict.fromkeys((c.law, c.article) for c in find_citations(query) if c.law)
    found = [cite(settings, law, label) for law, label in articles]
    found += [cite_ruling(settings, number) for number in find_case_numbers(query)]
    return [evidence for evidence in found if evidence]


def search_rulings(settings: Settings, query: str, top_k: int) -> list[Evidence]:
    """Judgments and 해석례, best first. `score` is the share of the question's words that one has."""
    searchable = indexes.load(settings, "rulings")
    if searchable is None:
        return []
    bag = query_bag(query)
    coverage = searchable.index.coverage(bag)
    return [
        evidence.model_copy(update={"score": round(float(coverage[position]), 3)})
        for position, _ in searchable.index.search(bag, top_k)
        if (evidence := cite_ruling(settings, searchable.rows[position][0]))
    ]


def query_bag(query: str) -> dict[str, float]:
    """The question's own tokens, and the law's words for what it speaks of."""
    bridged = dict.fromkeys(tokens(" ".join(lexicon.terms(query))), P["term"])
    return bridged | dict.fromkeys(tokens(query), 1.0)


def _ranked(settings: Settings, query: str) -> list[tuple[Key, float]]:
    bag = query_bag(query)
    named = {names.split(law)[0] for law in named_laws(query)}
    commercial = is_commercial(query) or SHOP_ACT in named
    # A question that speaks of both, such as a home with a shop in it, keeps both acts.
    other_act = (None if "주택" in query or "주거" in query else HOME_ACT) if commercial else SHOP_ACT
    total: Votes = defaultdict(float)
    for weight, votes in (
        (P["text"], _by_text(settings, bag)),
        (P["guide"], _by_guides(settings, query)),
        (P["case"], _by_rulings(settings, bag)),
    ):
        for key, vote in votes.items():
            act = names.split(key[0])[0]
            total[key] += weight * vote * (_NAMED_LAW if act in named else P["other"] if act == other_act else 1)
    return sorted(total.items(), key=lambda item: -item[1])


def _by_text(settings: Settings, bag: dict[str, float]) -> Votes:
    searchable = indexes.load(settings, "articles") or indexes.titles()
    # The laws that guides rest on are the ones that people ask about.
    familiar = {law for guide in load(settings).guides.values() for law, _ in guide.articles}
    votes: Votes = {}
    for position, score in best(searchable.index.scores(bag), _CANDIDATES):
        law, label = searchable.rows[position]
        votes[law, label] = score * (1 if law in familiar else P["minor"])
    top = max(votes.values(), default=1)
    return {key: (score / top) ** 2 for key, score in votes.items()}


def _by_guides(settings: Settings, query: str) -> Votes:
    matches = [m for m in load(settings).matcher.match(query, None, P["ng"]) if m.score >= RELATED]
    votes: Votes = defaultdict(float)
    for match in matches:
        weight = matches[0].score * (match.score / matches[0].score) ** P["gp"]
        for place, key in enumerate(match.guide.articles):
            votes[key] += weight * P["decay"] ** place
    return votes


def _by_rulings(settings: Settings, bag: dict[str, float]) -> Votes:
    searchable = indexes.load(settings, "rulings")
    hits = searchable.index.search(bag, P["nc"]) if searchable else []
    if not searchable or not hits:
        return {}
    coverage = searchable.index.coverage(bag)
    votes: Votes = defaultdict(float)
    for position, score in hits:
        applied = searchable.rows[position][1]
        for law, label in applied:
            votes[law, label] += float(coverage[position]) * (score / hits[0][1]) ** P["cp"] / len(applied) ** 0.5
    return votes
