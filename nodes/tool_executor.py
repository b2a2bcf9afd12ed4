"""Runs the waiting calls at once, each within its time limit. A failure is a result."""

import logging
import threading
import time
from concurrent.futures import Future

from core.evidence import ToolResult
from core.privacy import mask, mask_json
from core.reasoning import Observation, ToolCall, Turn
from core.state import MAX_CALLS_PER_ROUND, State, advanced
from nodes.steps import announce, milliseconds_since
from tools import registry
from tools.base import Tool

log = logging.getLogger("jipsabu.tools")
_SUMMARY_CHARS = 200
_Timed = tuple[ToolResult, int]


def tool_executor(state: State, turn: Turn) -> State:
    progress, plan = state["progress"], state["plan"]
    planned = plan.tool_plan if plan else []
    calls = (planned if progress.calls is None else progress.calls)[:MAX_CALLS_PER_ROUND]
    tools = [registry.find(call.tool, turn.profile.tools) for call in calls]
    start = time.perf_counter()
    running = [_launch(tool, call, turn) for tool, call in zip(tools, calls, strict=True)]
    seen, steps, aside = list(state["observations"]), [], list(state.get("aside", []))
    for tool, call, future in zip(tools, calls, running, strict=True):
        left = (tool.seconds if tool else 0) - (time.perf_counter() - start)
        try:
            result, ms = future.result(timeout=max(left, 0))
        except TimeoutError:
            log.warning("tool_timed_out", extra={"tool": call.tool})
            result = ToolResult.failure(
                "제한 시간 안에 결과를 받지 못했습니다. 잠시 뒤에 다시 시도해 주세요."
            )
            ms = milliseconds_since(start)
        aside += result.aside
        seen.append(Observation(call=call, result=result.model_copy(update={"aside": []})))
        step = {"node": "tool_executor", "ms": ms, "tool": call.tool, "args": mask_json(call.args)}
        if call.by_model and result.calculations:  # The page shows them while the model writes.
            step["calculations"] = mask_json([one.model_dump(mode="json") for one in result.calculations])
        steps.append(announce({**step, "ok": result.ok, "result": mask(result.summary)[:_SUMMARY_CHARS]}))
    after = advanced(state, calls=[], rounds=progress.rounds + 1)
    update: State = {"observations": seen, "progress": after, "steps": steps}
    return update | {"aside": aside} if aside else update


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
