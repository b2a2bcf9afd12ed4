"""One way to call an outside service: limits on time, size and retries, and no secret in an error."""

import logging
import ssl
import threading
import time
from collections.abc import Collection, Mapping
from concurrent.futures import Future
from functools import cache

import httpx

from core.errors import ServiceError

log = logging.getLogger("jipsabu.services")
# httpx logs whole URLs at INFO, and several services take their key in the URL.
logging.getLogger("httpx").setLevel(logging.WARNING)

ATTEMPTS = 3
MAX_BYTES = 16 * 1024 * 1024
PASSING = frozenset({429, 500, 502, 503, 504})
_PAUSE_SECONDS = 0.2
_HEADERS = {"User-Agent": "Mozilla/5.0 (jipsabu)", "Accept-Encoding": "gzip"}


class _TooLargeError(Exception):
    pass


def get(
    service: str,
    url: str,
    *,
    seconds: float,
    params: Mapping[str, str | int] | None = None,
    headers: Mapping[str, str] | None = None,
    retry_on: Collection[int] = PASSING,
    follow_redirects: bool = False,
) -> httpx.Response:
    """Return the last response, whatever its status. `seconds` covers all attempts together.

    `service` is the Korean name used in the error. Follow redirects only where no key is sent.
    """
    deadline = time.monotonic() + seconds
    cause, said = "TimeoutError", "응답 시간 초과"
    for attempt in range(1, ATTEMPTS + 1):
        left = deadline - time.monotonic()
        if left <= 0:
            break
        try:
            with httpx.Client(verify=_trust(), timeout=left, follow_redirects=follow_redirects) as client:
                request = client.build_request(
                    "GET", url, params=params, headers={**_HEADERS, **(headers or {})}
                )
                response = _send(client, request).result(timeout=left)
        except _TooLargeError:
            raise failure(service, "TooLarge", "응답이 너무 큽니다") from None
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.LocalProtocolError, UnicodeError) as error:
            raise failure(service, type(error).__name__, "설정한 주소나 키의 형식이 잘못되었습니다") from None
        except (TimeoutError, httpx.TimeoutException) as error:
            cause, said = type(error).__name__, "응답 시간 초과"
        except httpx.HTTPError as error:
            cause, said = type(error).__name__, "연결 실패"
        else:
            if response.status_code not in retry_on or attempt == ATTEMPTS:
                return response
            cause = said = f"HTTP {response.status_code}"
        if attempt < ATTEMPTS:
            time.sleep(max(0, min(_PAUSE_SECONDS * attempt, deadline - time.monotonic())))
    raise failure(service, cause, said)


def failure(service: str, cause: str, said: str) -> ServiceError:
    """Log `cause` and make the error that shows `said`. Quote no URL or reply: they can hold the key."""
    log.warning("service_failed", extra={"service": service, "cause": cause})
    return ServiceError(f"{service}에서 자료를 받지 못했습니다({said}).")


@cache
def _trust() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _send(client: httpx.Client, request: httpx.Request) -> Future[httpx.Response]:
    """httpx limits only each read, and a reply can drip. Closing the client ends the thread."""
    future: Future[httpx.Response] = Future()

    def run() -> None:
        try:
            response, body = client.send(request, stream=True), bytearray()
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > MAX_BYTES:
                    raise _TooLargeError
            kind = [pair for pair in response.headers.raw if pair[0].lower() == b"content-type"]
            future.set_result(httpx.Response(response.status_code, headers=kind, content=bytes(body)))
        except Exception as error:  # noqa: BLE001 - raised again in the waiting thread
            future.set_exception(error)

    threading.Thread(target=run, name="http", daemon=True).start()
    return future
