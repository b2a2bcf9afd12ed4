"""The Bank of Korea's base rate from ECOS."""

import logging
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote

from core.errors import ServiceError
from core.settings import Settings

log = logging.getLogger("jipsabu.services")
_SERVICE = "한국은행 경제통계시스템"
# Rows run oldest first, so the row window must be wider than the days asked for.
_DAYS, _ROWS = 31, 100


class Reading(NamedTuple):
    percent: Decimal
    day: date


def base_rate(settings: Settings, today: date) -> Reading | None:
    """The latest daily rate, or None without a key. A reply is kept for the rest of the day."""
    if settings.ecos_key is None:
        return None
    key = quote(settings.ecos_key.get_secret_value(), safe="")
    days = f"{today - timedelta(days=_DAYS):%Y%m%d}/{today:%Y%m%d}"
    path = f"StatisticSearch/{key}/json/kr/1/{_ROWS}/722Y001/D/{days}/0101000"
    return _fetch(f"{settings.ecos_url.rstrip('/')}/{path}", settings.service_timeout)


@lru_cache(maxsize=2)
def _fetch(url: str, seconds: float) -> Reading:
    from services import http

    response = http.get(_SERVICE, url, seconds=seconds)
    try:
        found = response.json()["StatisticSearch"]
        latest = max(found["row"], key=lambda row: row["TIME"])
        reading = Reading(Decimal(latest["DATA_VALUE"]), datetime.strptime(latest["TIME"], "%Y%m%d").date())
        if int(found["list_total_count"]) <= len(found["row"]) and 0 <= reading.percent <= 30:
            return reading
    except (ValueError, KeyError, TypeError, ArithmeticError):
        pass
    log.warning(
        "service_failed", extra={"service": _SERVICE, "cause": f"unusable HTTP {response.status_code}"}
    )
    raise ServiceError(f"{_SERVICE}에서 기준금리를 받지 못했습니다.")
