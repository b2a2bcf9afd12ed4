"""Draws a Vega-Lite spec as SVG, from the data inside it alone."""

from typing import Any

from core.errors import InputError
from core.evidence import Json

# The SVG keeps its text as text, so the viewer's own first Korean font draws it.
FONTS = "Noto Sans CJK KR, Noto Sans KR, Apple SD Gothic Neo, Malgun Gothic, NanumGothic, sans-serif"


def _points_outside(node: Any) -> bool:
    if isinstance(node, list):
        return any(map(_points_outside, node))
    if not isinstance(node, dict):
        return False
    return any(key in ("url", "href") or (key != "values" and _points_outside(v)) for key, v in node.items())


def to_svg(spec: Json) -> str:
    """Labels come out escaped, so the result can go into a page as it is."""
    import vl_convert

    if _points_outside(spec):
        raise InputError("차트에는 외부 주소를 넣을 수 없습니다. 데이터를 차트 안에 직접 넣어 주세요.")
    styled = {**spec, "config": {**spec.get("config", {}), "font": FONTS}}
    try:
        return vl_convert.vegalite_to_svg(styled, allowed_base_urls=[])
    except ValueError as error:
        raise InputError("차트를 그릴 수 없습니다. Vega-Lite 명세가 올바른지 확인해 주세요.") from error
