"""Recent headlines. Restricted ones go only in `aside`, which is neither stored nor shown to a model."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from pydantic import Field

from core.errors import ServiceError
from core.evidence import Evidence, Json, ToolResult
from core.privacy import mask
from core.reasoning import Args, Turn
from korean.dates import format_date
from services import news as providers
from services.news import Story
from tools.base import tool

NOT_CONFIGURED = (
    "뉴스 검색이 설정되어 있지 않아 최근 소식은 확인하지 못했습니다. "
    "운영자가 네이버나 NewsAPI의 키, 또는 RSS 주소(JIPSABU_NEWS_RSS_URL)를 설정하면 찾아 드릴 수 있습니다."
)
SHOWN_APART = (
    "검색된 기사는 제공처의 이용 조건에 따라 요약하거나 저장하지 않고, 제목과 링크만 따로 보여 드립니다."
)
NOTHING_FOUND = "그 기간의 관련 기사를 찾지 못했습니다. 다른 검색어로 물어봐 주세요."
# A headline such as [단독] must not read as Markdown.
_INERT = str.maketrans({"[": "［", "]": "］", "<": "〈", ">": "〉", "*": "＊", "`": "'", "~": "∼"})


class NewsQuery(Args):
    query: str = Field(
        min_length=1, max_length=100, description="One to three Korean keywords, such as '전세사기'."
    )
    days: int = Field(default=30, ge=1, le=365, description="How many days back to look.")
    limit: int = Field(default=5, ge=1, le=10, description="The most headlines to return.")


@tool(NewsQuery)
def get_news(args: NewsQuery, turn: Turn) -> ToolResult:
    """Find recent news, each with its date, publisher and link.

    Some providers' results are shown straight to the user and are not returned to you.
    """
    sources = providers.configured(turn.settings)
    if not sources:
        return ToolResult.failure(NOT_CONFIGURED)
    with ThreadPoolExecutor(len(sources)) as pool:
        asked = [pool.submit(source, mask(args.query)) for source in sources]
    stories, outages = list[Story](), list[str]()
    for future in asked:
        try:
            stories += future.result()
        except ServiceError as error:
            outages.append(str(error))
    since = turn.today - timedelta(days=args.days)
    recent = [story for story in stories if story.published.date() >= since]
    if outages and not recent:
        return ToolResult.failure(
            f"최근 뉴스를 확인하지 못했습니다. {' '.join(outages)} 잠시 뒤에 다시 시도해 주세요."
        )

    # Restricted results keep their provider's order.
    apart = [story for story in recent if story.restricted][: args.limit]
    free = sorted(
        (story for story in recent if not story.restricted), key=lambda s: s.published, reverse=True
    )
    evidence = [_evidence(story) for story in _distinct(free)[: args.limit]]
    counts = [f"기사 {len(evidence)}건"] * bool(evidence) + [f"따로 보여 드리는 기사 {len(apart)}건"] * bool(
        apart
    )
    if apart or not evidence:
        evidence.append(
            Evidence(kind="fact", title="뉴스 검색", text=SHOWN_APART if apart else NOTHING_FOUND)
        )
    return ToolResult(
        summary=", ".join(counts) or NOTHING_FOUND,
        evidence=evidence,
        aside=[_headline(story) for story in apart],
        notices=outages,
        data={"shown_apart": len(apart)},
    )


def _distinct(stories: list[Story]) -> list[Story]:
    found: list[Story] = []
    for story in stories:
        if not any(story.url == other.url or story.title == other.title for other in found):
            found.append(story)
    return found


def _evidence(story: Story) -> Evidence:
    day = story.published.date()
    line = f"{story.title} ({story.publisher}, {format_date(day)})".translate(_INERT)
    text = "\n".join(filter(None, [line, story.summary]))
    return Evidence(kind="news", title=line, text=text, effective=day.isoformat(), url=story.url)


def _headline(story: Story) -> Json:
    day = story.published.date().isoformat()
    return {"title": story.title, "url": story.url, "publisher": story.publisher, "date": day}
