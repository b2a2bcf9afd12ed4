"""The code checks on a draft: its citations and its figures, held against the evidence."""

from collections.abc import Sequence

from checks import consistency
from checks.citations import Citations
from checks.known import Known
from checks.report import Report
from checks.sentences import Article, split, squeezed
from checks.support import Pool, distinct, flatten, same_article
from checks.tracing import Tracer
from checks.wording import has, is_korean
from core.evidence import Evidence
from core.reasoning import Draft, Turn

__all__ = ["check", "explains", "flatten", "makes_claims", "only_admits"]
_MIN_COPY_CHARS = 12


def makes_claims(text: str) -> bool:
    return bool(has("legal_claim", text)) or any(s.figures or s.articles for s in split(text))


def only_admits(text: str) -> bool:
    """Whether a text says nothing but what could not be found or done, so that there is nothing to judge."""
    return all(has("not_found", sentence.text) for sentence in split(text)) and not makes_claims(text)


def explains(draft: Draft) -> bool:
    """Whether a model that gives up also says something that is worth judging. A bare guess is not."""
    return draft.author == "model" and bool(has("not_found", draft.text)) and not only_admits(draft.text)


def check(turn: Turn, draft: Draft, evidence: Sequence[Evidence], *, small_talk: bool = False) -> Report:
    """`small_talk` has no tools behind it, so it may only repeat the last answer."""
    if small_talk:
        evidence = [Evidence(kind="guide", title="앞선 답변", text=last.text) for last in turn.history[-1:]]
    pool, known, report = Pool([*evidence, *(draft.uses or [])]), Known(turn), Report()
    sentences, lines = split(draft.text, bare=True), draft.text.split("\n")
    used: list[Evidence] = []
    copies: list[bool] = []
    for sentence in sentences:
        copy = squeezed(sentence.text)
        source = pool.holder_of(copy) if len(copy) >= _MIN_COPY_CHARS else None
        source = source or pool.holder_of_line(lines[sentence.line])
        copies.append(source is not None)
        used += [source] if source else pool.paraphrased_by(sentence)
    for checker in (Citations(turn, draft, pool, known, report), Tracer(turn, draft, pool, known, report)):
        checker.check(sentences, copies)
        used += checker.used
    if draft.author == "model":
        consistency.check(turn, sentences, pool, report)

    if draft.status == "answered":
        is_bare = not pool.items and not (draft.author == "model" and turn.history and draft.sums)
        if is_bare and (draft.author == "model" or makes_claims(draft.text)):
            report.fault("evidence", "근거가 없습니다. 도구로 근거를 찾거나, 답할 수 없다고 알려야 합니다.")
        for heading in turn.profile.required_sections if not small_talk and is_korean(draft.text) else ():
            if heading not in draft.text:
                report.fault("format", f"'## {heading}' 부분이 없습니다.")
    if not small_talk:
        report.relied_on = _relied_on(draft, pool, used, [a for part in sentences for a in part.articles])
    return report


def _relied_on(
    draft: Draft, pool: Pool, used: Sequence[Evidence], articles: Sequence[Article]
) -> list[Evidence]:
    def is_cited(item: Evidence) -> bool:
        if item.kind == "statute":
            return any(same_article(article, (item.law, item.article or "")) for article in articles)
        return bool(item.number and item.number.split(",")[0] in draft.text)

    cited = [item for item in pool.items if is_cited(item)]
    if draft.uses is None:
        computed = [item for item in pool.items if item.kind in ("calculation", "query")]
        return distinct([*cited, *(item for item in used if item.kind != "statute" or not cited), *computed])
    through = distinct(cite for item in draft.uses for cite in item.cites)
    named = [cite for cite in through if is_cited(cite)]
    return distinct([*(named or through), *draft.uses, *(item for item in cited if item in used)])
