"""Calls the endpoint, each time within a deadline, in the best form that it accepts."""

import asyncio
import contextvars
import json
import re
import threading
import time
from collections.abc import Sequence
from functools import cache
from typing import TypeVar

import openai
from langchain_core.messages import AIMessage, BaseMessage, SystemMessage
from langchain_core.messages.tool import tool_call
from langchain_openai import ChatOpenAI
from pydantic import BaseModel, SecretStr, ValidationError

from core.errors import ModelError
from core.evidence import Json
from core.reasoning import Usage
from core.settings import Settings
from reasoners.model import failures, wire
from reasoners.model.endpoint import Endpoint
from reasoners.model.failures import TOO_SLOW, UNUSABLE, TooLongError, UnsupportedError

M = TypeVar("M", bound=BaseModel)
REST_SECONDS = 60
"""How long an endpoint that hung is left alone."""
_ATTEMPTS = 6
# Ollama drops the start of a request that is longer than its window, and says nothing.
_SILENT_WINDOWS, _CLEARLY_LONGER = (2048, 4096), 1.3
# Local reasoning models put their thoughts before the reply, and some servers drop the opening tag.
_THOUGHTS = re.compile(r"(?s)\A.*</think(?:ing)?>\s*|\A\s*<think(?:ing)?>.*")
_IN_WORDS = 'To call tools, reply with only {"calls":[{"name":"…","args":{…}}]}. The tools:'


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """Calls run here, since only a task can be stopped in mid-reply."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="model-calls", daemon=True).start()
    return loop


class Client:
    def __init__(self, settings: Settings, model: str) -> None:
        self._seconds, self._resting_until = settings.model_timeout, 0.0
        # Taken once, since the connections below belong to one loop.
        self._loop = _loop()
        chat = ChatOpenAI(
            model=model,
            # Local servers take any key, but the client insists on one.
            api_key=settings.openai_api_key or SecretStr("none"),
            base_url=settings.openai_base_url,
            # The shared pool may belong to the application's own event loop.
            http_async_client=openai.DefaultAsyncHttpxClient(),
            timeout=settings.model_timeout + 1,
            max_retries=0,
            disable_streaming=True,
        )
        self._chats = {api: chat.model_copy(update={"use_responses_api": api}) for api in (False, True)}
        self.endpoint = Endpoint.of(settings, chat.profile or {})

    def decide(self, schema: type[M], system: str, messages: Sequence[BaseMessage], usage: Usage) -> M:
        """Ask for structured output in the best mode that the endpoint has."""
        modes, for_good = self.endpoint.formats, True
        shape = "\n\nReply with one JSON object of this schema:\n"
        shape += wire.dumps(wire.compact(schema.model_json_schema()))
        for place, mode in enumerate(modes):
            prompt = SystemMessage(system if mode == "json_schema" else system + shape)
            try:
                reply = self._call([prompt, *messages], usage, wire.response_format(mode, schema))
            except UnsupportedError as error:
                for_good &= error.for_good
                continue
            if for_good:
                self.endpoint.formats = modes[place:]
            return _parsed(schema, reply.text)
        raise UnsupportedError(for_good=False)

    def write(self, messages: Sequence[BaseMessage], usage: Usage, tools: Sequence[Json] = ()) -> AIMessage:
        """`messages` begin with the system's. An endpoint without tool calls is asked for them in words."""
        if not tools:
            return self._call(messages, usage, {})
        for_good = True
        if self.endpoint.takes_tools:
            try:
                return self._call(messages, usage, {"tools": list(tools)})
            except UnsupportedError as error:
                for_good = error.for_good
        listed = "\n".join(wire.dumps(tool["function"]) for tool in tools)
        system = SystemMessage(f"{messages[0].text}\n\n{_IN_WORDS}\n{listed}")
        reply = self._call([system, *messages[1:]], usage, {})
        self.endpoint.takes_tools = not for_good
        return _with_written_calls(reply)

    def _call(self, messages: Sequence[BaseMessage], usage: Usage, options: Json) -> AIMessage:
        endpoint, has_waited = self.endpoint, False
        size = wire.tokens("".join(message.text for message in messages) + wire.dumps(options))
        if endpoint.window and size + endpoint.max_tokens > endpoint.window:
            raise TooLongError
        if time.monotonic() < self._resting_until:
            raise ModelError(TOO_SLOW, lasting=True)
        deadline = time.monotonic() + self._seconds
        for _ in range(_ATTEMPTS):
            tried = endpoint.options(), endpoint.responses
            try:
                reply = self._send(messages, usage, options | tried[0], deadline)
            except openai.LengthFinishReasonError:
                if endpoint.grow():
                    continue
                raise ModelError(UNUSABLE) from None
            except openai.APIStatusError as error:
                if not has_waited and (wait := failures.short_wait(error)) is not None:
                    has_waited, deadline = True, deadline + wait
                    time.sleep(wait)
                elif not self._adapted(error, tried):
                    raise failures.explained(error) from None
                continue
            except openai.OpenAIError as error:
                raise failures.explained(error) from None
            if not (_ending(reply) == "length" and endpoint.grow()):
                return self._usable(reply, size)
        raise UnsupportedError(for_good=False)

    def _adapted(self, error: openai.APIStatusError, tried: tuple[Json, bool]) -> bool:
        if error.status_code not in (*failures.REFUSALS, 404, 405) or not failures.is_about_the_form(error):
            return False
        # Another user's turn may have learned the same a moment ago.
        is_stale = tried != (self.endpoint.options(), self.endpoint.responses)
        return is_stale or self.endpoint.adapt(error.status_code, failures.said(error))

    def _send(
        self, messages: Sequence[BaseMessage], usage: Usage, options: Json, deadline: float
    ) -> AIMessage:
        usage.calls += 1
        call = self._chats[self.endpoint.responses].ainvoke(list(messages), **options)
        # An empty context keeps the call, and so the draft, out of the graph's streams and events.
        running = contextvars.Context().run(asyncio.run_coroutine_threadsafe, call, self._loop)
        try:
            reply = running.result(max(deadline - time.monotonic(), 0))
        except (TimeoutError, openai.APITimeoutError):
            self._resting_until = time.monotonic() + REST_SECONDS
            raise ModelError(TOO_SLOW, lasting=True) from None
        except (ValueError, TypeError, KeyError, IndexError, AttributeError):
            raise ModelError(UNUSABLE) from None  # A 200 whose body is not a completion.
        finally:
            running.cancel()
        if reply.usage_metadata:
            usage.input_tokens += reply.usage_metadata["input_tokens"]
            usage.output_tokens += reply.usage_metadata["output_tokens"]
        return reply

    def _usable(self, reply: AIMessage, size: int) -> AIMessage:
        read = reply.usage_metadata["input_tokens"] if reply.usage_metadata else 0
        for window in _SILENT_WINDOWS:
            if abs(read - window) <= 2 and size > _CLEARLY_LONGER * window:
                self.endpoint.shrink_to(window)
                raise TooLongError
        text = _THOUGHTS.sub("", reply.text)
        is_cut = _ending(reply) in ("length", "content_filter")
        if is_cut or reply.invalid_tool_calls or not (reply.tool_calls or text.strip()):
            raise ModelError(UNUSABLE)
        return reply.model_copy(update={"content": text})


def _ending(reply: AIMessage) -> str | None:
    """Why a reply stopped, in the words of Chat Completions."""
    about = reply.response_metadata
    reason = (about.get("incomplete_details") or {}).get("reason") or about.get("finish_reason")
    return "length" if reason == "max_output_tokens" else reason


def _first_object(text: str) -> object:
    """Without a JSON mode, models wrap the object in a code fence or in talk."""
    return json.JSONDecoder().raw_decode(text, text.index("{"))[0]


def _parsed(schema: type[M], text: str) -> M:
    try:
        return schema.model_validate(_first_object(text))
    except (ValidationError, ValueError, RecursionError):
        raise ModelError(UNUSABLE) from None


class _WrittenCall(BaseModel):
    name: str
    args: Json = {}


class _WrittenCalls(BaseModel):
    calls: list[_WrittenCall]


def _with_written_calls(reply: AIMessage) -> AIMessage:
    if not re.search(r'\{\s*"calls"', reply.text):
        return reply
    calls = [tool_call(name=c.name, args=c.args, id=None) for c in _parsed(_WrittenCalls, reply.text).calls]
    if not calls:
        raise ModelError(UNUSABLE)
    return AIMessage("", tool_calls=calls)
