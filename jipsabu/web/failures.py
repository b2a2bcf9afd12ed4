"""How a failure looks over HTTP: a status and one sentence that is safe to show."""

import logging

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from core.errors import AccessDeniedError, InputError, JipsabuError, ServiceError, StorageError

log = logging.getLogger("jipsabu.web")
_STATUSES = {InputError: 400, AccessDeniedError: 403, ServiceError: 502, JipsabuError: 503}
_IN_KOREAN = {
    "Not Found": "찾으시는 페이지가 없습니다. 주소를 확인해 주세요.",
    "Method Not Allowed": "이 주소에서는 쓸 수 없는 요청 방식입니다.",
    "There was an error parsing the body": "요청 본문을 읽을 수 없습니다. UTF-8 JSON인지 확인해 주세요.",
}
_UNEXPECTED = "처리하는 중에 문제가 생겼습니다. 잠시 뒤에 다시 시도해 주세요."


def explain(error: Exception) -> HTTPException:
    if isinstance(error, HTTPException):
        return HTTPException(error.status_code, _IN_KOREAN.get(error.detail, error.detail), error.headers)
    if isinstance(error, RequestValidationError):
        # The framework's own reply would echo the input, identifiers included.
        faults = (f"{str(fault['loc'][-1])[:30]}: {fault['msg']}" for fault in list(error.errors())[:5])
        return HTTPException(422, f"요청 형식이 올바르지 않습니다. {'; '.join(faults)}")
    if isinstance(error, StorageError):
        log.error("storage_unavailable", extra={"cause": str(error)})
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            # A message may quote input that holds half of a surrogate pair.
            return HTTPException(status, str(error).encode(errors="replace").decode())
    log.error("request_failed", exc_info=error)
    return HTTPException(500, _UNEXPECTED)


def not_found(what: str) -> HTTPException:
    """Also the reply for what belongs to someone else, so that it says nothing of whether that exists."""
    return HTTPException(404, f"{what} 찾을 수 없습니다. 삭제되었거나 다른 사용자의 것일 수 있습니다.")


def too_many(seconds: int) -> HTTPException:
    detail = f"요청이 너무 많습니다. {seconds}초 뒤에 다시 시도해 주세요."
    return HTTPException(429, detail, {"Retry-After": str(seconds)})
