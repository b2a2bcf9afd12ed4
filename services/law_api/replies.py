"""One call to the service. Failures come with status 200, so only a reply with the right root counts."""

import json
import re
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import ElementTree

from core.errors import ServiceError
from core.evidence import Json
from core.settings import Settings
from services import http

SERVICE = "국가법령정보센터"
# Some accounts are refused without a Referer.
_HEADERS = {"Referer": "https://www.law.go.kr/"}
# Bursts of calls draw passing 404s.
_RETRY_ON = http.PASSING | {404}
_KEY_IN_LINK = re.compile(r"\bOC=[^&\s\"'<]*")


def call(settings: Settings, page: str, root: str, params: dict[str, str | int], seconds: float) -> Json:
    """What `lawSearch` or `lawService` holds under `root`, without the links that repeat the key."""
    assert settings.law_api_key is not None
    response = http.get(
        SERVICE,
        f"{settings.law_api_url.rstrip('/')}/{page}.do",
        seconds=seconds,
        params={"OC": settings.law_api_key.get_secret_value().strip(), "type": "JSON", **params},
        headers=_HEADERS,
        retry_on=_RETRY_ON,
    )
    if not response.is_success:
        raise http.failure(SERVICE, f"HTTP {response.status_code}", f"HTTP {response.status_code}")
    reply = decode(response.content)
    if isinstance(found := reply.get(root), dict) and found.get("resultCode", "00") == "00":
        return found
    if "사용자 정보" in str(reply.get("Response", reply)):
        said = "인증 실패: JIPSABU_LAW_API_KEY와, open.law.go.kr에 등록한 서버 주소를 확인해 주세요"
        raise http.failure(SERVICE, "NotAuthorised", said)
    raise unreadable()


def unreadable() -> ServiceError:
    return http.failure(SERVICE, "UnexpectedReply", "점검 중이거나 응답 형식이 바뀌었습니다")


def decode(body: bytes) -> Json:
    """JSON, or the XML in which some replies come whatever was asked for. Empty for anything else."""
    try:
        text = _KEY_IN_LINK.sub("", body.decode("utf-8-sig")).strip()
        if text.startswith("<"):
            root = ElementTree.fromstring(text)
            return {root.tag: _plain(root)}
        reply = json.loads(text)
    except (ValueError, ParseError, RecursionError):
        return {}
    return reply if isinstance(reply, dict) else {}


def _plain(element: Element) -> Any:
    if len(element) == 0:
        return (element.text or "").strip()
    children: dict[str, list[Any]] = {}
    for child in element:
        children.setdefault(child.tag, []).append(_plain(child))
    return {tag: values[0] if len(values) == 1 else values for tag, values in children.items()}
