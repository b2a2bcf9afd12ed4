"""Looks up or searches statutes, judgments and 법령해석례, with the guides that explain them."""

from datetime import date

from pydantic import Field

from core.evidence import Evidence, ToolResult
from core.reasoning import Args, Turn
from ingest import guides, laws
from ingest.laws.citations import find_case_numbers, find_citations
from services.law_api.live import Live
from tools.base import tool

HINT_GIVEN = "told_how_to_load_laws"
SYNC_HINT = "조문 원문은 `jipsabu laws sync`를 한 번 실행하면 함께 볼 수 있습니다."
_GUIDES, _RULINGS, _MOST_CITED = 3, 2, 8
_RULING_COVERAGE = 0.35


class LawQuery(Args):
    query: str = Field(
        min_length=1,
        max_length=8000,
        description="The question in Korean, in everyday or legal words; or what to look up, such as "
        "'주택임대차보호법 제6조의3', '공인중개사법 시행규칙 별표 1' or '2021다266631'.",
    )
    top_k: int = Field(default=5, ge=1, le=20, description="How many articles a search returns.")
    as_of: date | None = Field(default=None, description="Look up the text in force on this day, not today.")


@tool(LawQuery)
def search_korean_law(args: LawQuery, turn: Turn) -> ToolResult:
    """Find Korean statute articles, judgments and 법령해석례, with plain-language guides that cite them.

    A query that names an article or a case number returns exactly that, or says that it was not found.
    """
    live = Live(turn.settings)
    result = _look_up(args, turn, live) or _search(args, turn, live)
    result.notices += live.notices
    return with_sync_hint(result, turn)


def with_sync_hint(result: ToolResult, turn: Turn) -> ToolResult:
    """Says once in a thread how to load the text of the articles that are only linked."""
    articles = [e for found in result.evidence for e in (found, *found.cites) if e.kind == "statute"]
    if articles and not turn.case.get(HINT_GIVEN) and not laws.is_synced(turn.settings):
        result.notices.append(SYNC_HINT)
        result.carry = result.carry.model_copy(update={"case": {**result.carry.case, HINT_GIVEN: True}})
    return result


def _look_up(args: LawQuery, turn: Turn, live: Live) -> ToolResult | None:
    wanted = list(dict.fromkeys((c.law, c.article) for c in find_citations(args.query) if c.law))[
        :_MOST_CITED
    ]
    numbers = find_case_numbers(args.query)[:_MOST_CITED]
    if not wanted and not numbers:
        return None
    found: list[Evidence] = []
    misses: list[str] = []
    for law, label in wanted:
        if isinstance(article := live.article(law, label, args.as_of), Evidence):
            found.append(article)
        else:
            misses.append(article)
    for number in numbers:
        if ruling := live.ruling(number):
            found.append(ruling)
        else:
            misses.append(
                f"말씀하신 번호({number})의 판례나 해석례는 제가 가진 자료에 없어, 실제로 있는지와 내용을 "
                "확인해 드릴 수 없습니다."
            )
    explaining = guides.citing(turn.settings, found, args.query, turn.profile.collections or None)
    facts = [Evidence(kind="fact", title="법령 조회 결과", text=miss) for miss in misses]
    return ToolResult(
        summary=" ".join([", ".join(evidence.title for evidence in found), *misses]).strip(),
        evidence=[*found, *facts, *explaining],
        data={"exact": True},
    )


def _search(args: LawQuery, turn: Turn, live: Live) -> ToolResult:
    from ingest.law_search import search, search_rulings

    settings = turn.settings
    articles = search(settings, args.query, args.top_k)
    rulings = [r for r in search_rulings(settings, args.query, _RULINGS) if r.score >= _RULING_COVERAGE]
    rulings += live.more_rulings(args.query, articles, rulings)
    matching = guides.search(settings, args.query, turn.profile.collections or None, _GUIDES)
    return ToolResult(
        summary=f"안내 {len(matching)}건, 조문 {len(articles)}건, 판례·해석례 {len(rulings)}건",
        evidence=[*matching, *articles, *rulings],
    )
