"""One way to call an outside service: a time limit, bounded retries and no secret in an error."""

import logging
import time
from collections.abc import Collection, Mapping

import httpx

from core.errors import ServiceError

log = logging.getLogger("jipsabu.services")
# httpx logs whole URLs at INFO, and several services take their key in the URL.
logging.getLogger("httpx").setLevel(logging.WARNING)

ATTEMPTS = 3
_PAUSE_SECONDS = 0.2
_PASSING = frozenset({429, 500, 502, 503, 504})


def get(
    service: str,
    url: str,
    *,
    seconds: float,
    params: Mapping[str, str | int] | None = None,
    headers: Mapping[str, str] | None = None,
    retry_on: Collection[int] = _PASSING,
) -> httpx.Response:
    """Return the last response, whatever its status. `seconds` covers all attempts together.

    `service` is the Korean name used in the error.
    """
    deadline = time.monotonic() + seconds
    cause = "TimeoutException"
    for attempt in range(1, ATTEMPTS + 1):
        left = deadline - time.monotonic()
        if left <= 0:
            break
        try:
            response = httpx.get(
                url,
                params=params,
                headers={"User-Agent": "Mozilla/5.0 (jipsabu)", **(headers or {})},
                timeout=left,
            )
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = type(error).__name__
        else:
            if response.status_code not in retry_on or attempt == ATTEMPTS:
                return response
            cause = f"HTTP {response.status_code}"
        time.sleep(max(0, min(_PAUSE_SECONDS * attempt, deadline - time.monotonic())))
    log.warning("service_failed", extra={"service": service, "cause": cause})
    raise ServiceError(f"{service}에 연결하지 못했습니다. 잠시 뒤에 다시 시도해 주세요.")
