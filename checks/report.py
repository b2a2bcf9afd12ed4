"""What the checks found in one draft."""

from collections import Counter
from dataclasses import dataclass, field

from checks.wording import label
from core.evidence import Evidence
from core.reasoning import Fault

_LINES = {
    "article": "인용 조문 {}건이 근거 자료에 있는지 확인했습니다.",
    "provision": "항·호 {}건이 그 조문에 있는지 확인했습니다.",
    "figure": "금액·비율·기간·날짜 {}건을 근거와 대조했습니다.",
    "sum": "계산한 값 {}건을 검산했습니다.",
}


@dataclass
class Report:
    problems: list[Fault] = field(default_factory=list)
    relied_on: list[Evidence] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    """How many things of each kind were checked. What was only let through is not counted."""

    def fault(self, kind: str, detail: str, sentence: str = "") -> None:
        found = Fault(label=label(kind), detail=detail, sentence=sentence)
        if found not in self.problems:
            self.problems.append(found)

    @property
    def passed(self) -> list[str]:
        return [line.format(self.counts[kind]) for kind, line in _LINES.items() if self.counts[kind]]
