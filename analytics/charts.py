"""Draws a Vega-Lite spec as SVG, from the data inside it alone."""

import atexit
import json
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any, cast

from core.errors import InputError, ServiceError
from core.evidence import Json

# The SVG keeps its text as text, so the viewer's own first Korean font draws it.
FONTS = "Noto Sans CJK KR, Noto Sans KR, Apple SD Gothic Neo, Malgun Gothic, NanumGothic, sans-serif"
_SECONDS = 60


def _points_outside(node: Any) -> bool:
    if isinstance(node, list):
        return any(map(_points_outside, node))
    if not isinstance(node, dict):
        return False
    return any(key in ("url", "href") or (key != "values" and _points_outside(v)) for key, v in node.items())


class _Renderer:
    """In a process of its own, since its JavaScript engine aborts when it cannot reserve memory."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._worker: subprocess.Popen[bytes] | None = None
        atexit.register(self._stop)

    def draw(self, spec: Json) -> str | None:
        with self._lock:
            if self._worker and self._worker.poll() is not None:
                self._stop()
            try:
                return cast(str | None, json.loads(self._exchange(json.dumps(spec).encode() + b"\n")))
            except (OSError, ValueError):
                self._stop()
                raise ServiceError(
                    "차트를 그리는 프로그램이 멈췄습니다. 표로 확인해 주세요. "
                    "계속되면 서버의 메모리 제한(ulimit -v)을 확인해 주세요."
                ) from None

    def _exchange(self, line: bytes) -> bytes:
        command = [sys.executable, "-P", str(Path(__file__).with_name("chart_worker.py"))]
        worker = self._worker = self._worker or subprocess.Popen(
            command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL
        )
        assert worker.stdin and worker.stdout
        (limit := threading.Timer(_SECONDS, worker.kill)).start()
        try:
            worker.stdin.write(line)
            worker.stdin.flush()
            return worker.stdout.readline()
        finally:
            limit.cancel()

    def _stop(self) -> None:
        if worker := self._worker:
            self._worker = None
            worker.kill()
            with suppress(OSError):
                worker.communicate()


_renderer = _Renderer()


def to_svg(spec: Json) -> str:
    """Labels come out escaped, so the result can go into a page as it is."""
    if _points_outside(spec):
        raise InputError("차트에는 외부 주소를 넣을 수 없습니다. 데이터를 차트 안에 직접 넣어 주세요.")
    svg = _renderer.draw({**spec, "config": {**spec.get("config", {}), "font": FONTS}})
    if svg is None:
        raise InputError("차트를 그릴 수 없습니다. Vega-Lite 명세가 올바른지 확인해 주세요.")
    return svg
