"""What an endpoint accepts. It starts from the model's profile and the settings, and learns from refusals."""

import logging
import re
from dataclasses import dataclass, field
from typing import Self

from langchain_core.language_models import ModelProfile

from core.evidence import Json
from core.settings import Settings

log = logging.getLogger("jipsabu.model")
_TOKENS, _REASONING_TOKENS = 2500, 10_000
_TEMPERATURE = 0.2


@dataclass
class Endpoint:
    responses: bool
    """Whether it is called through the Responses API."""
    may_switch: bool
    effort: str | None
    temperature: float | None
    max_tokens: int
    may_grow: bool
    old_cap: bool
    """Ollama and some others know only `max_tokens`, which OpenAI's newer models refuse."""
    window: int | None
    formats: list[str] = field(default_factory=lambda: ["json_schema", "json_object", "text"])
    takes_tools: bool = True

    @classmethod
    def of(cls, settings: Settings, profile: ModelProfile) -> Self:
        reasons = bool(profile.get("reasoning_output")) or settings.model_effort not in (None, "none")
        is_openai = "//api.openai.com" in (settings.openai_base_url or "//api.openai.com")
        levels = dict(profile).get("reasoning_effort_levels")
        window = settings.model_window
        usual = _REASONING_TOKENS if reasons else _TOKENS
        return cls(
            responses=settings.model_api == "responses" or (settings.model_api == "auto" and is_openai),
            may_switch=settings.model_api == "auto",
            effort=settings.model_effort or ("low" if isinstance(levels, list) and "low" in levels else None),
            temperature=None if reasons or profile.get("temperature") is False else _TEMPERATURE,
            max_tokens=settings.model_max_tokens or min(usual, window // 4 if window else usual),
            may_grow=not (reasons or settings.model_max_tokens or window),
            old_cap=bool(window) and not is_openai and not profile,
            window=window,
        )

    def options(self) -> Json:
        options: Json = {} if self.temperature is None else {"temperature": self.temperature}
        if self.responses:
            # Unless told, the Responses API keeps what it is sent.
            options |= {"store": False, "max_tokens": self.max_tokens}
            return options | ({"reasoning": {"effort": self.effort}} if self.effort else {})
        cap = {"max_tokens": self.max_tokens}
        options |= {"extra_body": cap} if self.old_cap else cap
        return options | ({"reasoning_effort": self.effort} if self.effort else {})

    def adapt(self, status: int, message: str) -> bool:
        """Change whatever a refusal names. False if it names nothing that can be changed."""
        needs_responses = "v1/responses" in message
        if status in (404, 405, 501):
            if not (self.responses and self.may_switch) or "model" in message:
                return False
            self.responses = self.may_switch = False
        elif needs_responses and self.may_switch and not self.responses:
            self.responses = True
        elif needs_responses and "none" in message and self.effort != "none":
            self.effort = "none"
        elif "temperature" in message and self.temperature is not None:
            self.temperature = None
        elif re.search("reasoning|thinking", message) and self.effort and not needs_responses:
            self.effort = None
        elif re.search("max_(?:completion_|output_)?tokens", message):
            if re.search("too large|at most|less than|maximum|exceed", message) and self.max_tokens > _TOKENS:
                self.max_tokens, self.may_grow = _TOKENS, False
            else:
                self.old_cap = not self.old_cap
        else:
            return False
        log.info("model_adapted", extra={"cause": self.described()})
        return True

    def grow(self) -> bool:
        """A model that was not known to reason has spent its cap on reasoning."""
        if not self.may_grow:
            return False
        self.max_tokens, self.may_grow = _REASONING_TOKENS, False
        return True

    def shrink_to(self, window: int) -> None:
        log.warning("model_truncates", extra={"cause": f"Its window is {window}. See docs/model.md"})
        self.window, self.max_tokens, self.may_grow = window, min(self.max_tokens, window // 4), False

    def described(self) -> str:
        return ", ".join(
            [
                "Responses API" if self.responses else "Chat Completions",
                f"구조화 출력 {self.formats[0]}",
                "도구 호출 지원" if self.takes_tools else "도구 호출 미지원(글로 대신함)",
                *([f"추론 강도 {self.effort}"] if self.effort else []),
                f"출력 한도 {self.max_tokens:,}토큰",
            ]
        )
