"""Naver on both of its platforms, NewsAPI, and any RSS or Atom feed."""

import html
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any
from urllib.parse import quote, urlsplit

import httpx
from dateutil import parser
from pydantic import SecretStr

from core.errors import ServiceError
from core.settings import SEOUL, Settings
from services import http

_ROWS, _FEED_BYTES = 20, 2 * 1024 * 1024
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_PERSONAL_USE = re.compile(r"personal|non-?commercial|\bAI\b|개인적|비상업|인공지능", re.IGNORECASE)
_REFUSALS = {
    400: "검색어를 받아들이지 않았습니다",
    401: "키가 거부되었습니다. {key} 설정을 확인해 주세요",
    403: "검색 권한이 없습니다. {key} 설정과 그 앱의 사용 API를 확인해 주세요",
    429: "호출 한도를 넘었습니다",
}


@dataclass(frozen=True)
class Story:
    title: str
    url: str
    publisher: str
    published: datetime
    summary: str
    restricted: bool
    """The provider's terms forbid storing it or giving it to a model."""


Provider = Callable[[str], list[Story]]


def configured(settings: Settings) -> list[Provider]:
    """Keys do not work across Naver's platforms, so each has its own. The newer wins when both are set."""
    found: list[Provider] = []
    if settings.naver_hub_key_id and settings.naver_hub_key:
        keys = {
            "X-NCP-APIGW-API-KEY-ID": settings.naver_hub_key_id,
            "X-NCP-APIGW-API-KEY": settings.naver_hub_key,
        }
        url = f"{settings.naver_hub_url.rstrip('/')}/search/v1/news"
        found.append(partial(_naver, settings, url, keys, "JIPSABU_NAVER_HUB_KEY"))
    elif settings.naver_client_id and settings.naver_client_secret:
        keys = {
            "X-Naver-Client-Id": settings.naver_client_id,
            "X-Naver-Client-Secret": settings.naver_client_secret,
        }
        url = f"{settings.naver_url.rstrip('/')}/v1/search/news.json"
        found.append(partial(_naver, settings, url, keys, "JIPSABU_NAVER_CLIENT_SECRET"))
    if settings.newsapi_key:
        found.append(partial(_newsapi, settings, settings.newsapi_key))
    return found + [partial(_feed, settings, url) for url in (settings.news_rss_url or "").split()]


def _naver(settings: Settings, url: str, keys: dict[str, SecretStr], setting: str, query: str) -> list[Story]:
    service = "네이버 뉴스 검색"
    response = http.get(
        service,
        url,
        seconds=settings.service_timeout,
        params={"query": query, "display": _ROWS, "sort": "date"},
        headers={name: key.get_secret_value().strip() for name, key in keys.items()},
    )
    stories = (
        _story(row.get("title"), row.get("originallink") or row.get("link"), "", row.get("pubDate"), "", True)
        for row in _rows(service, response, "items", setting)
    )
    return [story for story in stories if story]


def _newsapi(settings: Settings, key: SecretStr, query: str) -> list[Story]:
    """`language` is left out, since Korean is not among its values."""
    response = http.get(
        "NewsAPI",
        f"{settings.newsapi_url.rstrip('/')}/v2/everything",
        seconds=settings.service_timeout,
        params={
            "q": query,
            "sortBy": "publishedAt",
            "pageSize": _ROWS,
            "apiKey": key.get_secret_value().strip(),
        },
    )
    stories = []
    for row in _rows("NewsAPI", response, "articles", "JIPSABU_NEWSAPI_KEY"):
        publisher = row["source"].get("name") if isinstance(row.get("source"), dict) else ""
        stories.append(
            _story(
                row.get("title"),
                row.get("url"),
                publisher,
                row.get("publishedAt"),
                row.get("description"),
                False,
            )
        )
    return [story for story in stories if story and story.title != "[Removed]"]


def _rows(service: str, response: httpx.Response, key: str, setting: str) -> list[dict[str, Any]]:
    try:
        rows = response.json()[key] if response.is_success else None
    except (ValueError, LookupError, TypeError, RecursionError):
        rows = None
    if not isinstance(rows, list):
        raise _refusal(service, response.status_code, setting)
    return [row for row in rows if isinstance(row, dict)]


def _refusal(service: str, status: int, setting: str) -> ServiceError:
    said = _REFUSALS.get(status, "점검 중이거나 응답 형식이 바뀌었습니다").format(key=setting)
    return http.failure(service, f"HTTP {status}", said)


def _feed(settings: Settings, address: str, query: str) -> list[Story]:
    """An address with `{query}` is a search. Any other feed is filtered here, and sent no query."""
    import feedparser

    service, url = "뉴스 피드", address.replace("{query}", quote(query, safe=""))
    response = http.get(service, url, seconds=settings.service_timeout, follow_redirects=True)
    if len(response.content) > _FEED_BYTES:
        raise http.failure(service, "TooLarge", "응답이 너무 큽니다")
    # Given bytes or text, feedparser would try them as a file's name.
    parsed = feedparser.parse(io.BytesIO(response.content), response_headers=dict(response.headers))
    if not response.is_success or not parsed.get("version"):
        raise _refusal(service, response.status_code, "JIPSABU_NEWS_RSS_URL")
    from_google = any(_host(link) == "news.google.com" for link in (url, parsed.feed.get("link", "")))
    restricted = from_google or bool(_PERSONAL_USE.search(parsed.feed.get("rights", "")))
    stories = []
    for entry in parsed.entries:
        publisher = entry.get("source", {}).get("title") or parsed.feed.get("title")
        published = entry.get("published") or entry.get("updated")
        story = _story(
            entry.get("title"), entry.get("link"), publisher, published, entry.get("summary"), restricted
        )
        if story and (url != address or _mentions(story, query)):
            stories.append(story)
    return stories


def _mentions(story: Story, query: str) -> bool:
    text = f"{story.title} {story.summary}".replace(" ", "").lower()
    return all(word in text for word in query.lower().split())


def _story(
    title: Any, url: Any, publisher: Any, published: Any, summary: Any, restricted: bool
) -> Story | None:
    """None for an item without a date, a headline or a web link."""
    link = str(url or "").strip()
    try:
        moment = parser.parse(str(published), tzinfos={"KST": SEOUL, "GMT": UTC})
        moment = moment.astimezone(SEOUL) if moment.tzinfo else moment.replace(tzinfo=SEOUL)
    except (ValueError, OverflowError):
        return None
    if not _plain(title) or not re.fullmatch(r"https?://[^\s<>\"]{1,2000}", link) or not _host(link):
        return None
    source = _plain(publisher)[:60] or _host(link).removeprefix("www.")
    return Story(_plain(title)[:300], link, source, moment, _plain(summary)[:300], restricted)


def _plain(markup: Any) -> str:
    text = html.unescape(_TAG.sub("", str(markup or "")[:5000]))
    return "".join(filter(str.isprintable, " ".join(text.split())))


def _host(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
