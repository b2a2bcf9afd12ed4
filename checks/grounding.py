"""Holds a draft's articles, case numbers and figures against the evidence."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import takewhile

from checks import arithmetic
from checks.figures import Figure, find_figures, supports
from checks.sentences import Article, Mention, Sentence, split, squeezed
from checks.support import Pool, flatten, rounds_to, same_article
from core.evidence import Evidence
from core.reasoning import Draft, Turn
from core.wordlists import beside

__all__ = ["Problem", "Report", "check", "flatten", "makes_claims"]
_MIN_COPY_CHARS = 12


@dataclass(frozen=True)
class Problem:
    label: str
    """The kind of fault. It may be shown."""
    detail: str
    """Quotes the draft, so it goes only to the writer."""


@dataclass
class Report:
    problems: list[Problem] = field(default_factory=list)
    relied_on: list[Evidence] = field(default_factory=list)
    passed: list[str] = field(default_factory=list)

    def fault(self, kind: str, detail: str) -> None:
        self.problems.append(Problem(beside(__file__)["labels"][kind], detail))


def _has(rule: str, text: str) -> re.Match[str] | None:
    return re.search(beside(__file__)[rule], text)


def makes_claims(text: str) -> bool:
    return bool(_has("legal_claim", text)) or any(s.figures or s.articles for s in split(text))


def check(turn: Turn, draft: Draft, evidence: Sequence[Evidence], *, small_talk: bool = False) -> Report:
    """`small_talk` has no tools behind it, so it may only repeat the last answer."""
    if small_talk:
        evidence = [Evidence(kind="guide", title="앞선 답변", text=last.text) for last in turn.history[-1:]]
    checker = _Checker(turn, Pool([*evidence, *(draft.uses or [])]), draft)
    report = checker.run()
    if draft.status == "answered":
        if not checker.pool.items and (draft.author == "model" or makes_claims(draft.text)):
            report.fault("evidence", "근거가 없습니다. 도구로 근거를 찾거나, 답할 수 없다고 알려야 합니다.")
        for heading in () if small_talk else turn.profile.required_sections:
            if heading not in draft.text:
                report.fault("format", f"'## {heading}' 부분이 없습니다.")
    if small_talk:
        report.relied_on = []
    return report


class _Checker:
    def __init__(self, turn: Turn, pool: Pool, draft: Draft) -> None:
        self.pool, self.draft, self.turn = pool, draft, turn
        self.report = Report()
        self.used: list[Evidence] = []
        self.cited: list[Article] = []
        self.figure_count = 0
        self.sentences = split(draft.text, bare=True)
        self.strictly = draft.author == "model"
        self.said = "\n".join(
            [*(past.question for past in turn.history), turn.question, *(f.value for f in turn.memory)]
        )

    def run(self) -> Report:
        example: list[Figure] = []
        example_line = -1
        lines = self.draft.text.split("\n")
        for sentence in self.sentences:
            if sentence.line != example_line:
                example, example_line = [], sentence.line if _has("example", sentence.text) else -1
            self.cited += sentence.articles
            copy = squeezed(sentence.text)
            source = self.pool.holder_of(copy) if len(copy) >= _MIN_COPY_CHARS else None
            source = source or self.pool.holder_of_line(lines[sentence.line])
            if source:
                self.used.append(source)
                self.figure_count += sum(figure.kind != "number" for figure in sentence.figures)
                continue
            self.used += self.pool.paraphrased_by(sentence)
            self._check_names(sentence)
            self._check_figures(sentence, example if sentence.line == example_line else None)
        if self.strictly:
            self._check_result()
        self._conclude()
        return self.report

    def _check_names(self, sentence: Sentence) -> None:
        for reference, article in ((r, article) for r in sentence.references for article in r.articles):
            name = " ".join(filter(None, article))
            if not self.pool.holds(article):
                asked = any(same_article(article, own) for s in split(self.said) for own in s.articles)
                if not (asked and self._only_mentions(sentence)):
                    self.report.fault(
                        "article", f"{name}은(는) 근거에 없습니다. 근거에 있는 조문만 인용하세요."
                    )
            elif self.strictly and (better := self.pool.better_article(reference, article, self.sentences)):
                self.report.fault(
                    "article", f"'{sentence.text}'의 근거는 {name}이(가) 아니라 {better}입니다."
                )
        for number in re.findall(beside(__file__)["case_number"], sentence.text):
            if holder := self.pool.holder_of(number):
                self.used.append(holder)
            elif not (number in self.said and self._only_mentions(sentence)):
                self.report.fault("case", f"사건번호 {number}은(는) 근거에 없습니다.")
        for number in re.findall(beside(__file__)["phone"], sentence.text) if self.strictly else ():
            given = "\n".join(
                [self.said, self.turn.profile.expert_notice or "", *self.turn.profile.helplines]
            )
            if number not in given and not self.pool.holder_of(squeezed(number)):
                self.report.fault("figure", f"전화번호 {number}은(는) 근거에 없습니다.")

    def _check_result(self) -> None:
        """The summary may not put another figure, even one of the working, in the place of the result."""
        headings = [part.line for part in self.sentences if part.text.startswith("#") and part.line > 0]
        summary = [part for part in self.sentences if not headings or part.line < headings[0]]
        stated = [(part, figure) for part in summary for figure in part.figures]
        results = self.pool.results()
        if any(supports(r, f) or rounds_to(r, f, part) for r in results for part, f in stated):
            return
        for part, figure in stated:
            stressed = (
                part.is_bold(figure)
                or self._is_limit(part, figure)
                or _has("verdict", part.text[figure.end :])
            )
            if stressed and any(result.kind == figure.kind for result in results):
                self.report.fault(
                    "figure", f"'{part.text}'에 계산 도구의 결과(굵게 표시된 값)를 그대로 써야 합니다."
                )
                return

    def _only_mentions(self, sentence: Sentence) -> bool:
        """An article that the user named may be repeated in order to say that it was not found."""
        return self.draft.status != "answered" or bool(_has("denial", sentence.text))

    def _check_figures(self, sentence: Sentence, example: list[Figure] | None) -> None:
        suppositions = list(re.finditer(beside(__file__)["supposition"], sentence.text))
        for mention in sentence.mentions:
            figure = mention.figure
            if figure.kind == "number" and not self._is_large(figure, sentence):
                continue
            if re.match(beside(__file__)["denied_certainty"], sentence.text[figure.start :]):
                continue
            self.figure_count += 1
            written = sentence.text[figure.start : figure.end]
            if self._is_total(sentence, figure):
                continue
            if example is not None:
                if not self._holds_in_example(sentence, mention, example, suppositions):
                    self.report.fault("example", f"예시의 '{written}'은(는) 앞의 수치에서 계산되지 않습니다.")
                example.append(figure)
            elif source := self.pool.source_of(sentence, mention, self.sentences, strictly=self.strictly):
                self.used.append(source)
            elif not self._is_repeated(sentence, figure):
                self.report.fault(
                    "figure", f"'{sentence.text}'의 '{written}'은(는) 그 내용의 근거에 없는 수치입니다."
                )

    def _is_total(self, sentence: Sentence, figure: Figure) -> bool:
        """`2년에 2년을 더해 총 4년`: the parts are checked on their own."""
        parts = [f.value for f in sentence.figures if f.kind == figure.kind and f.end <= figure.start]
        numbers = [value for value in parts if isinstance(value, Decimal)]
        adds_up = figure.kind == "months" and len(numbers) > 1 and sum(numbers) == figure.value
        return adds_up and bool(_has("total", sentence.text[: figure.start]))

    def _is_large(self, figure: Figure, sentence: Sentence) -> bool:
        """`250,000` is an amount even without 원; a short number is a rank, a helpline or a list marker."""
        return "," in sentence.text[figure.start : figure.end] or figure.end - figure.start > 5

    def _holds_in_example(
        self, sentence: Sentence, mention: Mention, earlier: list[Figure], suppositions: list[re.Match[str]]
    ) -> bool:
        figure = mention.figure
        is_limit = self._is_limit(sentence, figure)
        is_input = figure.start < suppositions[-1].start() if suppositions else not earlier
        if is_input and not is_limit:
            return True
        if not is_limit and any(supports(other, figure) for other in earlier):
            return True
        # A rate or a period that the example does not give is one that the answer has stated.
        same_line = (part for part in self.sentences if part.line == sentence.line)
        lead_in = takewhile(lambda part: not _has("example", part.text), same_line)
        outside = [*(part for part in self.sentences if part.line != sentence.line), *lead_in]
        stated = [f for part in outside for f in part.figures]
        rules = [f for f in stated if f.kind != "date" and not any(e.kind == f.kind for e in earlier)]
        if arithmetic.follows_from(figure, [*rules, *earlier]):
            return True
        # An amount beside a rate is a sum to be worked, whatever amounts the evidence happens to hold.
        is_sum = figure.kind == "won" and {"won", "percent"} <= {other.kind for other in earlier}
        source = self.pool.source_of(sentence, mention, self.sentences, strictly=self.strictly)
        return source is not None and (
            not is_sum or source.kind == "calculation" or any(supports(f, figure) for f in stated)
        )

    def _is_repeated(self, sentence: Sentence, figure: Figure) -> bool:
        """The user's own figure, or today's date, so long as it is not made a limit or an entitlement."""
        own = find_figures(f"{self.said}\n{self.turn.today}", bare=True)
        # People leave out 만 원: 1000에 50.
        plain = [f.value for f in own if f.kind == "number" and isinstance(f.value, Decimal)]
        own += [Figure("won", value * 10_000, 0, 0) for value in plain]
        own += find_figures(
            " ".join(f"{v}원" if isinstance(v, int) else str(v) for v in self.turn.case.values())
        )
        if not any(supports(said, figure) for said in own):
            # What the user was asked for may be worked out from their figures: 2억 and 10% more.
            about_their_case = _has("reported", sentence.text) or _has("exceeds", sentence.text)
            if not (about_their_case and arithmetic.is_share(figure, own)):
                return False
        return self.draft.status != "answered" or not self._is_limit(sentence, figure)

    def _is_limit(self, sentence: Sentence, figure: Figure) -> bool:
        before, after = (
            sentence.text[: figure.start].replace("*", ""),
            sentence.text[figure.end :].replace("*", ""),
        )
        if _has("denial", after) or _has("reported", after):
            return False
        return bool(_has("limit_before", before) or (figure.kind != "date" and _has("limit_after", after)))

    def _conclude(self) -> None:
        chosen = self.draft.uses
        cited = [item for item in self.pool.items if self._is_cited(item)]
        if chosen is None:
            computed = [item for item in self.pool.items if item.kind in ("calculation", "query")]
            relied = [*cited, *(item for item in self.used if item.kind != "statute" or not cited), *computed]
        else:
            through = _unique(cite for item in chosen for cite in item.cites)
            named = [cite for cite in through if self._is_cited(cite)]
            relied = [*(named or through), *chosen, *(item for item in cited if item in self.used)]
        self.report.relied_on = _unique(relied)
        counts = {"인용 조문": len(set(self.cited)), "금액·비율·기간·날짜": self.figure_count}
        self.report.passed = [
            f"{name} {count}건을 근거와 대조했습니다." for name, count in counts.items() if count
        ]

    def _is_cited(self, item: Evidence) -> bool:
        if item.kind == "statute":
            return any(same_article(article, (item.law, item.article or "")) for article in self.cited)
        return bool(item.number and item.number.split(",")[0] in self.draft.text)


def _unique(items: Iterable[Evidence]) -> list[Evidence]:
    return list({id(item): item for item in items}.values())
