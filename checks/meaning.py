"""Turns a judge's findings, claim by claim, into a verdict. Code looks for each quotation in the evidence."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, field_validator

from checks import repair
from checks.figures import find_figures, supports
from checks.sentences import squeezed
from checks.support import Pool, distinct
from checks.wording import label
from core.evidence import Evidence
from core.reasoning import PASS_SCORE, Draft, Fault, Turn, Verdict

_MIN_QUOTE_CHARS, _FAITHFUL = 4, 0.85


class Claim(BaseModel):
    n: int
    quote: str = ""
    finding: Literal["supported", "contradicted", "unsupported"]
    problem: str = ""

    @field_validator("quote", "problem", mode="before")
    @classmethod
    def _empty_for_null(cls, given: object) -> object:
        return given or ""


def verdict(
    turn: Turn, draft: Draft, evidence: Sequence[Evidence], claims: Sequence[Claim], given: Verdict
) -> Verdict:
    """`given` is the judge's own score and reason. One failed claim fails the draft, whatever the score."""
    sentences, pool = repair.statements(draft.text), Pool(evidence)
    said = [
        turn.question,
        *draft.sums,
        *(text for past in turn.history for text in (past.question, past.text)),
    ]
    context = Pool([Evidence(kind="fact", title="", text=text) for text in said])
    faults: list[Fault] = []
    sources: list[Evidence] = []
    confirmed: set[int] = set()
    for claim in claims:
        sentence = sentences[claim.n - 1].text if 0 < claim.n <= len(sentences) else ""
        source = _holder(pool, claim.quote)
        if claim.finding != "supported":
            detail = claim.problem or "근거가 이 내용을 뒷받침하지 않습니다."
            detail += f" 근거: “{claim.quote}”" if source else ""
        elif source or _holder(context, claim.quote):
            sources += [source] if source and source.kind != "statute" else []
            confirmed.update([claim.n] if sentence and source else [])
            continue
        else:
            detail = "이 내용을 뒷받침하는 구절을 근거에서 찾지 못했습니다. 근거대로 고치거나 빼세요."
        faults.append(Fault(label=label("meaning"), detail=detail, sentence=sentence))
    line = f"AI 모델이 문장 {len(confirmed)}개의 뜻을 근거 구절과 대조했습니다."
    return Verdict(
        score=min(given.score, PASS_SCORE - 1) if faults else given.score,
        reason=given.reason,
        faults=faults,
        relied_on=distinct(sources),
        checks=[line] if confirmed else [],
    )


def _holder(pool: Pool, quote: str) -> Evidence | None:
    """A quotation may skip words with an ellipsis, and slip on a particle, but not on a figure."""
    parts = [part for part in re.split(r"…|\.\.\.", quote) if squeezed(part)]
    if len(squeezed(quote)) < _MIN_QUOTE_CHARS and not re.search(r"\d", quote):
        return None
    holders = [pool.holder_of(squeezed(part)) or _nearly(pool, part) for part in parts]
    return holders[0] if holders and all(holders) else None


def _nearly(pool: Pool, quote: str) -> Evidence | None:
    letters = squeezed(quote)
    pairs = {letters[place : place + 2] for place in range(len(letters) - 1)}
    for item in pool.items if pairs else ():
        for line in item.text.splitlines():
            held = squeezed(line)
            if sum(pair in held for pair in pairs) >= _FAITHFUL * len(pairs):
                given = find_figures(line, bare=True)
                if all(any(supports(g, figure) for g in given) for figure in find_figures(quote)):
                    return item
    return None
