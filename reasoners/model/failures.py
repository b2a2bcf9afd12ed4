"""Says why a call failed. The server's own message is never passed on, since it can repeat the key."""

import re

import openai
from langchain_core.exceptions import ContextOverflowError

from core.errors import ModelError

UNUSABLE = "AI 모델이 쓸 수 없는 응답을 보냈습니다."
TOO_SLOW = "AI 모델이 제한 시간 안에 응답하지 않았습니다."
REFUSALS = (400, 415, 422, 501)
_TOO_LONG = re.compile(
    r"context[ _](?:length|window|size)|too long|maximum (?:number of|input) tokens|too many tokens"
)
_BAD_KEY = re.compile(r"api[ _-]?key|subscription key")
_LONGEST_WAIT = 5


class UnsupportedError(ModelError):
    """The endpoint refused the form of the request."""

    def __init__(self, *, for_good: bool) -> None:
        super().__init__("AI 모델 서버가 요청을 거부했습니다. JIPSABU_MODEL 설정을 확인해 주세요.")
        self.for_good = for_good
        """Whether it said that it lacks a feature. Any other refusal may be of this request alone."""


class TooLongError(ModelError):
    def __init__(self) -> None:
        super().__init__(
            "질문과 근거가 AI 모델의 입력 한도를 넘습니다. JIPSABU_MODEL_WINDOW 설정을 확인해 주세요."
        )


def said(error: openai.OpenAIError) -> str:
    return str(error).lower()


def is_about_the_form(error: openai.APIStatusError) -> bool:
    return not (_TOO_LONG.search(said(error)) or _BAD_KEY.search(said(error)))


def short_wait(error: openai.APIStatusError) -> float | None:
    """The seconds after which a busy server asks to be tried again, if a user can wait that long."""
    headers = error.response.headers
    try:
        seconds = float(headers.get("retry-after-ms") or 1000 * float(headers.get("retry-after", ""))) / 1000
    except ValueError:
        return None
    return seconds if error.status_code in (429, 503) and 0 <= seconds <= _LONGEST_WAIT else None


def explained(error: openai.OpenAIError) -> ModelError:
    status, message = getattr(error, "status_code", None), said(error)
    if isinstance(error, openai.APIConnectionError):
        return _lasting("AI 모델 서버에 연결하지 못했습니다. OPENAI_BASE_URL 설정을 확인해 주세요.")
    if status in (401, 403) or (status in REFUSALS and _BAD_KEY.search(message)):
        return _lasting("API 키가 올바르지 않아 AI 모델을 쓰지 못했습니다. OPENAI_API_KEY를 확인해 주세요.")
    if isinstance(error, ContextOverflowError) or status == 413 or (status and _TOO_LONG.search(message)):
        return TooLongError()
    if status == 404:
        return _lasting("AI 모델을 찾지 못했습니다. JIPSABU_MODEL과 OPENAI_BASE_URL을 확인해 주세요.")
    if status == 429:
        return _lasting("AI 모델의 사용 한도를 넘었습니다(429).")
    if status in REFUSALS and "content_filter" not in message:
        return UnsupportedError(for_good=bool(re.search("support|tool|function|format|schema", message)))
    if status and status not in REFUSALS:
        return _lasting(f"AI 모델 서버에 오류가 났습니다({status}).")
    return ModelError(UNUSABLE)


def _lasting(message: str) -> ModelError:
    return ModelError(message, lasting=True)
