"""A question's tokens while they are being read."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from analytics.catalogue import Catalogue, Measure
from analytics.composer.periods import Span
from analytics.composer.senses import RANKING, kind_at
from analytics.lexer import Token
from analytics.request import Last, Request, UnclearError


@dataclass
class Sentence:
    tokens: list[Token]
    catalogue: Catalogue
    request: Request
    last: Last | None
    now: datetime
    span: Span

    def kind(self, place: int) -> str:
        return kind_at(self.tokens, place)

    def places(self, *kinds: str) -> list[int]:
        return [place for place, token in enumerate(self.tokens) if token.kind in kinds]

    def has(self, *kinds: str) -> bool:
        return bool(self.places(*kinds))

    def use(self, place: int) -> Token:
        """Mark a token as placed, so that no later step reads it."""
        self.tokens[place].kind = "used"
        return self.tokens[place]

    def leans(self, hints: Sequence[int]) -> bool:
        """Whether one of these hints carries a direction, as 많이 팔린 does."""
        return any(place > 0 and not self.tokens[place - 1].text for place in hints)

    def is_explicit(self, place: int) -> bool:
        """Whether a dimension or a grain is named as something to group by."""
        token = self.tokens[place]
        named = token.text.endswith(("별", "마다")) or token.text.startswith(("매", "일일"))
        return self.kind(place + 1) in ("by", "split") or (
            named and (token.kind == "grain" or token.text[-1] == "별")
        )

    def has_bare_group(self) -> bool:
        """Whether there is something to rank: 서버 in 최고 CPU 서버, but not in 서버 최고 CPU."""
        peak = min(self.places("max", "min"), default=0)
        return any(
            place > peak and not self.is_explicit(place) for place in self.places("dimension", "grain")
        )

    @property
    def measure(self) -> Measure:
        return self.catalogue.measure(self.request.table, self.request.figures[0].measure)

    def _drop_merged(self) -> None:
        """두 채널 합쳐서 and 국가 상관없이 name a dimension so as not to split or filter by it."""
        request = self.request
        for place in self.places("sum"):
            is_verb = (
                not self.tokens[place].text.startswith(("총", "합계")) and self.tokens[place].text != "합"
            )
            if is_verb and self.kind(place - 1) == "dimension" and not self.has(*RANKING, "bound"):
                name = self.tokens[place - 1].name
                if not self.catalogue.dimension(name).entity and not self.is_explicit(place - 1):
                    request.groups = [group for group in request.groups if group != name]
                    self.use(place - 1)
        for place in self.places("every"):
            # 모든 국가 매출 총액 is one figure; 모든 국가 매출 표 lists them.
            listed = self.has("form", "listing", "compare", "share", *RANKING) or request.groups
            if self.kind(place + 1) == "dimension" and not listed and not self.is_explicit(place + 1):
                self.use(place + 1)
        self.tokens[:] = [token for token in self.tokens if token.kind != "every"]
        for place in self.places("regardless"):
            token, kind = self.tokens[place], self.kind(place - 1)
            if "time" in token.found:
                request.periods, request.skipped = [], []
                request.groups = [group for group in request.groups if group not in request.times]
            elif kind == "dimension":
                own = self.catalogue.dimension(self.use(place - 1).name)
                lifted = [f for f in request.filters if f.dimension == own.name] or [
                    f for f in request.filters if own.family == (self.family(f.dimension) or None)
                ]
                request.filters = [f for f in request.filters if f not in lifted]
                if not (lifted and token.text.startswith(("조건", "필터", "제한"))):
                    request.groups = [group for group in request.groups if group != own.name]
            elif kind == "value" and len(self.places("value")) > 1 and token.text[:2] not in ("조건", "필터"):
                token.kind = "sum"
                continue
            else:
                raise UnclearError("어느 조건을 풀까요? 국가, 기간처럼 항목의 이름으로 알려 주세요.", "")
            for used in (place, *self.places("whole")):
                self.use(used)

    def family(self, dimension: str) -> str:
        return self.catalogue.dimension(dimension).family

    def drop_replaced(self) -> None:
        """In "표 말고 그래프" and "월별 말고 분기별", what comes before 말고 is not wanted."""
        for place in self.places("count"):
            # "차트 하나 그려줘" counts charts.
            vague = self.tokens[place].text == "하나" and not (
                self.has("most", "least", "high", "low") or "씩" in self.tokens[place].tail
            )
            if self.tokens[place].number == 1 and (
                self.kind(place - 1) == "form" or (vague and (self.has("form") or not self.last))
            ):
                self.use(place)
        self._drop_merged()
        for place in self.places("instead", "exclude"):
            before = place - 1 - (self.kind(place - 1) in ("by", "basis"))
            kind, replaces = self.kind(before), self.kind(place) == "instead"
            names_a_value = kind in ("dimension", "measure") and self.kind(before - 1) in ("value", "date")
            droppable = (
                "form",
                "grain",
                "dimension",
                "share",
                "top",
                "bottom",
                "count",
                "avg",
                "max",
                "min",
                "cumulative",
                "decimals",
            )
            if not names_a_value and (kind in droppable or (replaces and kind in ("measure", "hint"))):
                name = self.tokens[before].name
                if kind in ("grain", "dimension"):
                    if not self.last and not replaces:
                        continue
                    self.request.groups = [g for g in self.request.groups if g not in (name, f"@{name}")]
                    self.request.filters = [f for f in self.request.filters if f.dimension != name]
                self.request.share &= kind != "share"
                for used in range(before, place + 1):
                    self.use(used)
