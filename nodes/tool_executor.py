"""Runs the waiting calls at once, each within its time limit. A failure is a result."""

import logging
import threading
import time
from concurrent.futures import Future

from core.evidence import ToolResult
from core.privacy import mask, mask_json
from core.reasoning import Observation, ToolCall, Turn
from core.state import State, advance, work_of
from nodes.steps import announce, milliseconds_since
from tools import registry
from tools.base import Tool

log = logging.getLogger("jipsabu.tools")
_SUMMARY_CHARS = 200
_Timed = tuple[ToolResult, int]


def tool_executor(state: State) -> State:
    work = work_of(state)
    tools = [registry.find(call.tool, work.turn.profile.tools) for call in work.calls]
    start = time.perf_counter()
    running = [_launch(tool, call, work.turn) for tool, call in zip(tools, work.calls, strict=True)]
    seen, steps = list(work.seen), []
    for tool, call, future in zip(tools, work.calls, running, strict=True):
        left = (tool.seconds if tool else 0) - (time.perf_counter() - start)
        try:
            result, ms = future.result(timeout=max(left, 0))
        except TimeoutError:
            log.warning("tool_timed_out", extra={"tool": call.tool})
            result = ToolResult.failure(
                "제한 시간 안에 결과를 받지 못했습니다. 잠시 뒤에 다시 시도해 주세요."
            )
            ms = milliseconds_since(start)
        seen.append(Observation(call=call, result=result))
        step = {"node": "tool_executor", "ms": ms, "tool": call.tool, "args": mask_json(call.args)}
        steps.append(announce({**step, "ok": result.ok, "result": mask(result.summary)[:_SUMMARY_CHARS]}))
    update = advance(work, calls=(), seen=tuple(seen), rounds=work.rounds + 1)
    update["steps"] = steps
    return update


def _launch(tool: Tool | None, call: ToolCall, turn: Turn) -> Future[_Timed]:
    future: Future[_Timed] = Future()
    if tool is None:
        future.set_result((ToolResult.failure("이 프로필에서 쓸 수 없는 도구입니다."), 0))
        return future

    def run() -> None:
        start = time.perf_counter()
        try:
            result = registry.invoke(tool, call.args, turn)
        except Exception as error:  # noqa: BLE001 - raised again in the waiting thread
            future.set_exception(error)
        else:
            future.set_result((result, milliseconds_since(start)))

    # A daemon thread, so that a call that overran its limit cannot keep the process from ending.
    threading.Thread(target=run, name=f"tool-{tool.name}", daemon=True).start()
    return future
