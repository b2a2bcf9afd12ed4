"""The 국토교통부 실거래가 API: one district, kind and month a call, page by page."""

import re
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError

import httpx
from defusedxml import ElementTree

from core.errors import ServiceError
from core.settings import Settings
from core.wordlists import beside
from housing.prices import deals
from housing.prices.deals import Deal, Kind
from korean.dates import add_months
from services import http

SERVICE = "국토교통부 실거래가 서비스"
_PAGE_ROWS, _MOST_PAGES, _AT_ONCE = 1000, 100, 4
_NO_DATA = "3"
_TOO_FAST = re.compile(rb"<(?:resultCode|returnReasonCode)>\s*0*23\s*<")
GAP_SECONDS, BACK_OFF_SECONDS = 0.1, 1.0


class Batch(NamedTuple):
    """What one series of pages covers."""

    district: str
    kind: Kind
    is_sale: bool
    month: str
    """As in `2026-01`."""


def batches(codes: Sequence[str], kind: Kind, is_sale: bool, last: date, months: int) -> list[Batch]:
    wanted = [f"{add_months(last, -back):%Y-%m}" for back in range(months)]
    return [Batch(code, kind, is_sale, month) for code in codes for month in wanted]


def fetch(settings: Settings, wanted: Sequence[Batch], seconds: float) -> dict[Batch, list[Deal]]:
    """All or nothing, since a median over some of the months or pages would pass for the whole."""
    deadline = time.monotonic() + seconds
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        # `map` cancels the calls that have not begun when one fails.
        return dict(
            zip(wanted, pool.map(lambda batch: _pages(settings, batch, deadline), wanted), strict=True)
        )


class _Pace:
    """Spaces the calls of the whole process, since a burst can lock the key for a minute."""

    def __init__(self) -> None:
        self._lock, self._next = threading.Lock(), 0.0

    def wait(self, deadline: float) -> None:
        with self._lock:
            turn = min(max(self._next, time.monotonic()), deadline)
            self._next = max(self._next, turn + GAP_SECONDS)
        time.sleep(max(0, turn - time.monotonic()))

    def hold_back(self, seconds: float) -> None:
        with self._lock:
            self._next = max(self._next, time.monotonic() + seconds)


_pace = _Pace()


def _paced(settings: Settings, url: str, params: dict[str, str | int], deadline: float) -> httpx.Response:
    """Past the limit per second the service answers with code 23, under status 200 or 429."""
    for attempt in range(1, http.ATTEMPTS + 1):
        _pace.wait(deadline)
        seconds = min(settings.service_timeout, deadline - time.monotonic())
        response = http.get(SERVICE, url, seconds=seconds, params=params, retry_on=http.PASSING - {429})
        pause = BACK_OFF_SECONDS * attempt
        is_limited = _TOO_FAST.search(response.content[:2000]) or response.status_code == 429
        if not is_limited or attempt == http.ATTEMPTS or time.monotonic() + pause >= deadline:
            break
        _pace.hold_back(pause)
    return response


def _pages(settings: Settings, batch: Batch, deadline: float) -> list[Deal]:
    assert settings.molit_key is not None
    name = f"RTMSDataSvc{beside(__file__)['services'][batch.kind]}{'Trade' if batch.is_sale else 'Rent'}"
    params: dict[str, str | int] = {
        # The portal shows the key twice. Its Encoding form would be encoded a second time.
        "serviceKey": unquote(settings.molit_key.get_secret_value().strip()),
        "LAWD_CD": batch.district,
        "DEAL_YMD": batch.month.replace("-", ""),
        "numOfRows": _PAGE_ROWS,
    }
    found: list[Deal] = []
    previous: list[Deal] = []
    for page in range(1, _MOST_PAGES + 1):
        url = f"{settings.molit_url.rstrip('/')}/{name}/get{name}"
        response = _paced(settings, url, {**params, "pageNo": page}, deadline)
        rows, total = parse(response.content, batch, response.status_code)
        found += rows
        if rows and rows == previous and len(rows) > 1:
            break
        if len(found) >= total:
            return found
        if not (previous := rows):
            break
    raise http.failure(SERVICE, "IncompletePages", "거래 목록의 일부만 왔습니다")


def parse(body: bytes, batch: Batch, status: int = 200) -> tuple[list[Deal], int]:
    """A page's deals, and how many there are on all pages. Errors come with status 200 as well as 403."""
    try:
        root = ElementTree.fromstring(body)
        code = (root.findtext("header/resultCode") or root.findtext("*/returnReasonCode") or "").strip()
        if code.lstrip("0") == _NO_DATA:
            return [], 0
        if code.strip("0") or not code:
            raise _refusal(code.lstrip("0"), status)
        total = int(root.findtext("body/totalCount") or "")
        return [_deal(item, batch) for item in root.iterfind("body/items/item")], total
    except (ParseError, ValueError, LookupError):
        raise _refusal("", status) from None


def _refusal(code: str, status: int) -> ServiceError:
    words = beside(__file__)
    if code in words["codes"]:
        return http.failure(SERVICE, f"resultCode {code}", words["codes"][code])
    return http.failure(SERVICE, f"HTTP {status}", words["statuses"].get(str(status), words["unreadable"]))


def _deal(item: Element, batch: Batch) -> Deal:
    row = {field.tag: (field.text or "").strip() for field in item}
    rent = 0 if batch.is_sale else deals.won(row["monthlyRent"])
    return Deal(
        district=batch.district,
        town=row["umdNm"],
        lot=deals.lot(row.get("jibun", "")),
        building=row.get("aptNm") or row.get("mhouseNm") or row.get("offiNm", ""),
        kind=batch.kind,
        trade=deals.trade(batch.is_sale, rent),
        day=deals.contract_day(*(deals.whole(row[f"deal{part}"]) for part in ("Year", "Month", "Day"))),
        amount=deals.won(row["dealAmount" if batch.is_sale else "deposit"]),
        rent=rent,
        area=deals.square_metres(row.get("excluUseAr") or row.get("totalFloorAr") or "0"),
        floor=deals.floor(row.get("floor", "")),
        renewal=row.get("contractType") == "갱신",
        cancelled=bool(row.get("cdealType") or row.get("cdealDay")),
    )
