"""A question's tokens while they are being read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from analytics.catalogue import Catalogue, Dimension, Measure
from analytics.composer.periods import Span
from analytics.composer.senses import RANKING, kind_at
from analytics.lexer import Token
from analytics.request import Last, Request, UnclearError

_DROPPABLE = {"form", "grain", "dimension", "share", "top", "bottom", "count", "avg", "max", "min"}
_DROPPABLE |= {"cumulative", "decimals", "totals"}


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

    def of(self, *kinds: str) -> list[Token]:
        return [token for token in self.tokens if token.kind in kinds]

    def dimension(self, place: int) -> Dimension:
        return self.catalogue.dimension(self.tokens[place].name)

    def named(self, measure: str) -> Measure:
        return self.catalogue.measure(self.request.table, measure)

    def is_bare(self, place: int) -> bool:
        return self.kind(place) == "dimension" and not self.is_explicit(place)

    def has(self, *kinds: str) -> bool:
        return bool(self.places(*kinds))

    def says(self, pattern: str, *kinds: str) -> bool:
        """Whether a token, of one of these kinds if any are given, has this wording."""
        return any(re.search(pattern, t.text) for t in self.tokens if not kinds or t.kind in kinds)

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
        named = token.text.endswith("별") or (
            token.kind == "grain" and re.search("마다$|^매|^일일", token.text)
        )
        return self.kind(place + 1) in ("by", "split") or bool(named)

    def has_bare_group(self, measure: Measure) -> bool:
        """Whether there is something to rank: 서버 in 최고 CPU 서버, but not in 서버 최고 CPU."""
        peak = min(self.places("max", "min"), default=0)
        adds = measure.additive  # 일 매출 최고 is the best day's total.
        bare = [place for place in self.places("dimension", "grain") if not self.is_explicit(place)]
        return not self.has("bound") and any(p > peak or (adds and self.kind(p) == "grain") for p in bare)

    @property
    def measure(self) -> Measure:
        return self.named(self.request.figures[0].measure)

    @property
    def measures(self) -> list[Measure]:
        return [measure for measure in self.catalogue.measures if measure.table == self.request.table]

    def dimensions(self, ending: str = "") -> list[str]:
        """What could be grouped by, to offer when asking back."""
        reachable = self.catalogue.paths(self.request.table)
        names = ["월", "날짜"] * bool(self.catalogue.tables[self.request.table].date)
        names += [d.name for d in self.catalogue.dimensions if d.table in reachable and not d.numeric]
        return [name + ending for name in names]

    def _drop_merged(self) -> None:
        """두 채널 합쳐서 and 국가 상관없이 name a dimension so as not to split or filter by it."""
        request = self.request
        for place in self.places("sum"):
            is_verb = not re.match("총|합계|합$", self.tokens[place].text) and not self.has(*RANKING, "bound")
            if is_verb and self.is_bare(place - 1) and not self.dimension(place - 1).entity:
                request.ungroup(self.use(place - 1).name)
        for place in self.places("every"):
            # 모든 국가 매출 총액 is one figure; 모든 국가 매출 표 lists them.
            listed = self.has("form", "listing", "compare", "share", *RANKING) or request.groups
            if self.is_bare(place + 1) and not listed:
                self.use(place + 1)
        self.tokens[:] = [token for token in self.tokens if token.kind != "every"]
        for place in self.places("regardless"):
            token, kind = self.tokens[place], self.kind(place - 1)
            if "time" in token.found:
                request.periods, request.skipped, request.cycles = [], [], []
                request.ungroup(*request.times)
            elif kind == "dimension":
                own = self.catalogue.dimension(self.use(place - 1).name)
                kin = [
                    f for f in request.filters if self.catalogue.dimension(f.dimension).family == own.family
                ]
                lifted = [f for f in kin if f.dimension == own.name] or kin * bool(own.family)
                request.filters = [f for f in request.filters if f not in lifted]
                if not (lifted and token.text.startswith(("조건", "필터", "제한"))):
                    request.ungroup(own.name)
            elif kind == "value" and len(self.places("value")) > 1 and token.text[:2] not in ("조건", "필터"):
                token.kind = "sum"
                continue
            else:
                raise UnclearError("lift_what")
            for used in (place, *self.places("whole")):
                self.use(used)

    def drop_replaced(self) -> None:
        """In "표 말고 그래프" and "월별 말고 분기별", what comes before 말고 is not wanted."""
        for place in self.places("count"):
            # "차트 하나 그려줘" counts charts.
            token = self.tokens[place]
            ranks = self.has("most", "least", "high", "low") or "씩" in token.tail
            vague = token.text == "하나" and not ranks and (self.has("form") or not self.last)
            if token.number == 1 and (self.kind(place - 1) == "form" or vague):
                self.use(place)
        self._drop_merged()
        for place in self.places("instead", "exclude"):
            before = place - 1 - (self.kind(place - 1) in ("by", "basis"))
            kind, replaces = self.kind(before), self.kind(place) == "instead"
            names_a_value = kind in ("dimension", "measure") and self.kind(before - 1) in ("value", "date")
            if not names_a_value and (kind in _DROPPABLE or (replaces and kind in ("measure", "hint"))):
                name = self.tokens[before].name
                if kind in ("grain", "dimension"):
                    if not self.last and not replaces:
                        continue
                    self.request.ungroup(name, f"@{name}")
                    self.request.filters = [f for f in self.request.filters if f.dimension != name]
                self.request.share &= kind != "share"
                self.request.total &= kind != "totals"
                for used in range(before, place + 1):
                    self.use(used)
