import threading

from core.evidence import ToolResult
from core.reasoning import Args
from tests.scripted import PASS, calls, routed
from tools import get_current_datetime
from tools.base import Tool

CLOCK = ("get_current_datetime", {})


def script(model, monkeypatch, run, seconds, count):
    monkeypatch.setattr(get_current_datetime, "get_current_datetime", Tool(CLOCK[0], "", Args, run, seconds))
    model.on("classify", routed(*[CLOCK] * count)).on("judge", PASS)
    model.on("compose", calls(("cannot_answer", {"text": "확인하지 못했습니다."})))


def test_planned_calls_run_at_the_same_time(model, ask_model, monkeypatch):
    together = threading.Barrier(3, timeout=10)
    script(model, monkeypatch, lambda *_: ToolResult(summary=str(together.wait())), 20, 3)
    assert sorted(step["result"] for step in ask_model("날짜")["steps"] if "tool" in step) == ["0", "1", "2"]


def test_a_call_that_overruns_is_a_failed_result(model, ask_model, monkeypatch):
    never = threading.Event()
    script(model, monkeypatch, lambda *_: never.wait(30), 0.05, 1)
    answer = ask_model("날짜")
    never.set()
    assert "제한 시간" in model.prompts("compose")[0]
    assert answer["status"] == "unverified"
