"""Calls the endpoint, and learns which of OpenAI's features it lacks."""

import contextvars
import json
import re
from collections.abc import Sequence
from typing import Any, TypeVar

import openai
from langchain_core.messages import AIMessage, BaseMessage, SystemMessage
from langchain_openai import ChatOpenAI
from pydantic import BaseModel, SecretStr, ValidationError

from core.errors import ModelError
from core.evidence import Json
from core.reasoning import Usage
from core.settings import Settings

M = TypeVar("M", bound=BaseModel)
UNUSABLE = "AI 모델이 쓸 수 없는 응답을 보냈습니다."
_UNSAID = ("title", "minimum", "maximum", "exclusiveMinimum", "minLength", "maxLength", "pattern")
# Local reasoning models put their thoughts before the reply, and some servers drop the opening tag.
_THOUGHTS = re.compile(r"(?s)\A.*</think(?:ing)?>\s*|\A\s*<think(?:ing)?>.*")
_DECISION_TOKENS, _DRAFT_TOKENS = 700, 2000


class UnsupportedError(ModelError):
    """The endpoint refused the form of the request."""


class Client:
    def __init__(self, settings: Settings, model: str) -> None:
        self._chat = ChatOpenAI(
            model=model,
            # Local servers take any key, but the client insists on one.
            api_key=settings.openai_api_key or SecretStr("none"),
            base_url=settings.openai_base_url,
            timeout=settings.model_timeout,
            max_retries=0,
            disable_streaming=True,
            use_responses_api=False,
        )
        self._formats = ["json_schema", "json_object", "text"]

    def decide(self, schema: type[M], system: str, messages: Sequence[BaseMessage], usage: Usage) -> M:
        """Ask for structured output in the best mode that the endpoint has."""
        shape = compact(schema.model_json_schema())
        prompt = SystemMessage(f"{system}\n\nReply with one JSON object of this schema:\n{dumps(shape)}")
        formats = self._formats
        for place, name in enumerate(formats):
            options: Json = {} if name == "text" else {"response_format": {"type": name}}
            if name == "json_schema":
                options["response_format"]["json_schema"] = {"name": schema.__name__, "schema": shape}
            try:
                reply = self._call([prompt, *messages], usage, max_tokens=_DECISION_TOKENS, **options)
            except UnsupportedError:
                continue
            self._formats = formats[place:]
            return _parsed(schema, reply.text)
        raise ModelError(
            "AI 모델 서버가 요청을 거부했습니다. JIPSABU_MODEL 설정과 모델의 입력 길이 한도를 확인해 주세요."
        )

    def write(self, messages: Sequence[BaseMessage], usage: Usage, tools: Sequence[Json] = ()) -> AIMessage:
        options = {"tools": list(tools)} if tools else {}
        reply = self._call(messages, usage, max_tokens=_DRAFT_TOKENS, **options)
        if reply.response_metadata.get("finish_reason") == "length" or not (
            reply.tool_calls or reply.text.strip()
        ):
            raise ModelError(UNUSABLE)
        return reply

    def _call(self, messages: Sequence[BaseMessage], usage: Usage, **options: Any) -> AIMessage:
        usage.calls += 1
        try:
            # An empty context keeps the call, and so the draft, out of the graph's streams and events.
            reply = contextvars.Context().run(self._chat.invoke, list(messages), **options)
        except openai.OpenAIError as error:
            raise _explained(error) from None
        except (ValueError, TypeError, KeyError, IndexError, AttributeError):
            raise ModelError(UNUSABLE) from None  # A 200 whose body is not a chat completion.
        if reply.usage_metadata:
            usage.input_tokens += reply.usage_metadata["input_tokens"]
            usage.output_tokens += reply.usage_metadata["output_tokens"]
        return reply.model_copy(update={"content": _THOUGHTS.sub("", reply.text)})


def _explained(error: openai.OpenAIError) -> ModelError:
    """The server's own message is left out, since it can repeat the key."""
    status = getattr(error, "status_code", None)
    if isinstance(error, openai.APITimeoutError):
        return ModelError("AI 모델이 제한 시간 안에 응답하지 않았습니다.", lasting=True)
    if isinstance(error, openai.APIConnectionError):
        return ModelError(
            "AI 모델 서버에 연결하지 못했습니다. OPENAI_BASE_URL 설정을 확인해 주세요.", lasting=True
        )
    if status in (401, 403):
        return ModelError(
            "API 키가 올바르지 않아 AI 모델을 쓰지 못했습니다. OPENAI_API_KEY를 확인해 주세요.", lasting=True
        )
    if status == 404:
        return ModelError(
            "AI 모델을 찾지 못했습니다. JIPSABU_MODEL과 OPENAI_BASE_URL을 확인해 주세요.", lasting=True
        )
    if status == 429:
        return ModelError("AI 모델의 사용 한도를 넘었습니다(429).", lasting=True)
    if status in (400, 415, 422, 501):
        return UnsupportedError("AI 모델 서버가 요청을 거부했습니다.")
    return (
        ModelError(f"AI 모델 서버에 오류가 났습니다({status}).", lasting=True)
        if status
        else ModelError(UNUSABLE)
    )


def _parsed(schema: type[M], text: str) -> M:
    """Without a JSON mode, models wrap the object in a code fence or in talk."""
    try:
        return schema.model_validate(json.JSONDecoder().raw_decode(text, text.index("{"))[0])
    except (ValidationError, ValueError, RecursionError):
        raise ModelError(UNUSABLE) from None


def dumps(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


def compact(schema: Any) -> Any:
    """A JSON schema without what only costs tokens. Arguments are validated against the whole one."""
    if isinstance(schema, list):
        return [compact(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    choices = [choice for choice in schema.get("anyOf", []) if choice != {"type": "null"}]
    if len(choices) == 1:
        schema = {**choices[0], **{key: item for key, item in schema.items() if key != "anyOf"}}
    return {
        key: compact(item)
        for key, item in schema.items()
        # A property may itself be named `title`; its value is then a schema.
        if item is not None and (key not in _UNSAID or isinstance(item, dict))
    }
