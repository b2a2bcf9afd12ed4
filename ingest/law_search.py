"""Finds the articles that govern a question.

People and statutes share few words, so three witnesses vote: the articles' own text (read through the
lexicon), the guides that match the question, and the judgments that match it.
"""

import math
from collections import Counter, defaultdict
from functools import cache

from core.evidence import Evidence
from core.settings import Settings
from ingest.guides import RELATED, lexicon
from ingest.guides.library import Library, load
from ingest.guides.matching import is_commercial
from ingest.keywords import best, tokens
from ingest.laws import indexes, manifest, names
from ingest.laws.citations import find_case_numbers, find_citations, named_laws
from ingest.laws.lookup import cite, cite_ruling

Key = tuple[str, str]
Votes = dict[Key, float]

HOME_ACT, SHOP_ACT = "주택임대차보호법", "상가건물 임대차보호법"
_TEXT, _GUIDES, _RULINGS = 1.0, 3.0, 1.2
"""How much each witness counts."""
_ARTICLES_HEARD, _GUIDES_HEARD, _RULINGS_HEARD = 200, 8, 10
_SHARPNESS = 4
"""A hit votes with its share of the best hit's score, raised to this power."""
_NEXT_ARTICLE = 0.6
"""A guide lists its governing article first."""
_BRIDGED_WORD, _UNFAMILIAR_LAW, _SUBORDINATE = 0.6, 0.6, 0.8
_NAMED_LAW, _OTHER_ACT, _TWIN, _OFTEN_CITED = 2.0, 0.3, 0.4, 0.3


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
    bridged = dict.fromkeys(tokens(" ".join(lexicon.terms(query))), _BRIDGED_WORD)
    return bridged | dict.fromkeys(tokens(query), 1.0)


def _ranked(settings: Settings, query: str) -> list[tuple[Key, float]]:
    bag, library, rulings = query_bag(query), load(settings), indexes.load(settings, "rulings")
    cited_by = Counter(key for guide in library.guides.values() for key in guide.articles)
    total: Votes = defaultdict(float)
    for weight, votes in (
        (_TEXT, _by_text(settings, bag, familiar={law for law, _ in cited_by})),
        (_GUIDES, _by_guides(library, query)),
        (_RULINGS, _by_rulings(rulings, bag) if rulings else {}),
    ):
        for key, vote in votes.items():
            total[key] += weight * vote

    named = {names.split(law)[0] for law in named_laws(query)}
    other_act: str | None = SHOP_ACT
    if is_commercial(query) or SHOP_ACT in named:
        # A question that speaks of both, such as a shop with a home above it, keeps both acts.
        other_act = None if "주택" in query else HOME_ACT
        for for_homes, for_shops in _twins():
            if for_homes in total:
                total[for_shops] += _TWIN * total[for_homes]
    cited_by.update(
        (law, label) for _, applied in (rulings.rows if rulings else ()) for law, label in applied
    )
    for key in total:
        act, kind = names.split(key[0])
        total[key] *= _NAMED_LAW if act in named else _OTHER_ACT if act == other_act else 1
        total[key] *= (1 + _OFTEN_CITED * math.log1p(cited_by[key])) * (
            _SUBORDINATE if kind or act.endswith("규칙") else 1
        )
    return sorted(total.items(), key=lambda item: -item[1])


@cache
def _twins() -> list[tuple[Key, Key]]:
    """The articles of the two lease acts that have the same title."""
    home, shop = (
        {names.squash(title): (act, label) for label, (title, _) in manifest.laws()[act]["articles"].items()}
        for act in (HOME_ACT, SHOP_ACT)
    )
    return [(key, shop[title]) for title, key in home.items() if title in shop]


def _by_text(settings: Settings, bag: dict[str, float], familiar: set[str]) -> Votes:
    """`familiar` are the laws that guides rest on, which are the ones that people ask about."""
    searchable = indexes.load(settings, "articles") or indexes.titles()
    votes: Votes = {}
    for position, score in best(searchable.index.scores(bag), _ARTICLES_HEARD):
        law, label = searchable.rows[position]
        votes[law, label] = score * (1 if law in familiar else _UNFAMILIAR_LAW)
    top = max(votes.values(), default=1)
    return {key: (score / top) ** _SHARPNESS for key, score in votes.items()}


def _by_guides(library: Library, query: str) -> Votes:
    matches = [match for match in library.matcher.match(query, None, _GUIDES_HEARD) if match.score >= RELATED]
    votes: Votes = defaultdict(float)
    for match in matches:
        weight = matches[0].score * (match.score / matches[0].score) ** _SHARPNESS
        for place, key in enumerate(match.guide.articles):
            votes[key] += weight * _NEXT_ARTICLE**place
    return votes


def _by_rulings(rulings: indexes.Searchable, bag: dict[str, float]) -> Votes:
    hits, coverage = rulings.index.search(bag, _RULINGS_HEARD), rulings.index.coverage(bag)
    votes: Votes = defaultdict(float)
    for position, score in hits:
        applied = rulings.rows[position][1]
        for law, label in applied:
            votes[law, label] += float(coverage[position]) * (score / hits[0][1]) ** 2 / len(applied) ** 0.5
    return votes
