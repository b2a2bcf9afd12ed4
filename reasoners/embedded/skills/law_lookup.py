"""Shows an article or a ruling that the user names, whole, or says that it was not found."""

import re
from collections.abc import Sequence

from core.evidence import Carry, Evidence
from core.reasoning import Draft, Observation, Plan, ToolCall, Turn
from ingest.guides.guide import sections
from ingest.laws import cite, lookup, names
from ingest.laws.citations import Citation, find_case_numbers, find_citations, named_laws
from ingest.laws.texts import korean_date
from reasoners.embedded.counselling import from_law
from reasoners.embedded.counselling.wording import CAUTION, DETAIL, SUMMARY, layout, say
from reasoners.embedded.counselling.words import content_words

_TOOL = "search_korean_law"
_WAITING = "article_without_law"
_STORY_WORDS = 4
_DAY = re.compile(
    r"((?:19|20)\d\d)\s?[년./-]\s?(?:(\d\d?)\s?[월./-]?\s?(?:(\d\d?)일?)?)?\S{0,2}\s?(?:기준|당시|현재|시점|시행|때)"
)
_SHOW = re.compile("보여|전문|원문|조문|내용|읽어|찾아")
# Shaped like the name of an act, which 방법, 세법 and 일본법 are not.
_AN_ACT = re.compile(
    r".{2,}(?:보호|보장|방지|금지|특별|특례|기본|지원|안정|촉진|구제|상한|규제|반환)법$|에 관한 법률$"
)


def sees(turn: Turn) -> float:
    return 0.9 if plan(turn) else 0


def plan(turn: Turn) -> Plan | None:
    if _TOOL not in turn.profile.tools:
        return None
    question = turn.question
    cited, numbers, laws = find_citations(question), find_case_numbers(question), named_laws(question)
    wanted = [(c.law, c.article) for c in cited if c.law]
    bare = [c.article for c in cited if not c.law] if len(_other_words(question, cited)) <= 1 else []
    bare = bare or ((turn.pending or {}).get(_WAITING, []) if laws and not cited else [])
    follows = bool(bare and not wanted)
    if follows and not re.search("계약서|약관|규정|규약|정관", question):
        law = laws[0] if laws else _last_law(turn)
        if law is None:
            return Plan(refine_question=question, intention="조문 조회", notes={_WAITING: bare})
        wanted = [(law, article) for article in bare]
    if not wanted and not numbers:
        unknown = [law for law in laws if _AN_ACT.search(law) and _is_unheard_of(turn, law)]
        return (
            Plan(refine_question=question, intention="법령 확인", notes={"unknown": unknown})
            if unknown
            else None
        )
    if not numbers and _only_mentions(turn, cited, wanted):
        return None
    query = ", ".join(
        [
            *(f"「{law}」 {article}" for law, article in wanted),
            *(f"{n} 해석" if "-" in n else n for n in numbers),
        ]
    )
    args = {"query": query} | ({"as_of": day} if (day := _day(question)) else {})
    return Plan(
        refine_question=query,
        intention="조문 조회",
        follows=follows,
        tool_plan=[ToolCall(tool=_TOOL, args=args)],
    )


def compose(turn: Turn, plan: Plan, seen: Sequence[Observation]) -> Draft:
    if waiting := plan.notes.get(_WAITING):
        return Draft(
            text=say("which_law"), status="needs_info", uses=[], carry=Carry(pending={_WAITING: waiting})
        )
    if unknown := plan.notes.get("unknown"):
        return _not_found([lookup.why_missing(turn.settings, law, "") for law in unknown], [])
    result = seen[0].result
    if not result.ok:
        return Draft(text=result.summary, status="unverified", uses=[])
    found = [e for e in result.evidence if e.kind in ("statute", "case", "interpretation")]
    misses = [e for e in result.evidence if e.kind == "fact"]
    if not found:
        return _not_found([miss.text for miss in misses], misses)
    # A guide explains today's law, so it is left out of a question about another day.
    explaining = (
        [] if "as_of" in seen[0].call.args else [e for e in result.evidence if _explains(e, found[0])][:1]
    )
    summary = [*map(_introduction, found), *(miss.text for miss in misses)]
    for guide in explaining:
        summary.append(say("explained_by", title=guide.title) + " ".join(sections(guide.text)[SUMMARY][:2]))
    detail = [line for e in found if e.text for line in (f"**{e.title}**", "", *from_law.quoted(e.text), "")]
    cautions = [
        say("in_force", date=korean_date(e.effective)) for e in found if e.law and e.text and e.effective
    ]
    cautions += [say("ruling_caution") for e in found if e.number]
    parts = {
        SUMMARY: summary,
        DETAIL: detail[:-1],
        CAUTION: [f"- {line}" for line in dict.fromkeys(cautions)],
    }
    return Draft(text=layout(parts), uses=[*found, *explaining, *misses])


def _other_words(question: str, cited: Sequence[Citation]) -> list[object]:
    for citation in reversed(cited):
        question = f"{question[: citation.start]} {question[citation.end :]}"
    return list(content_words(_SHOW.sub(" ", question)))


def _only_mentions(turn: Turn, cited: Sequence[Citation], wanted: Sequence[tuple[str, str]]) -> bool:
    """A story that cites a real article in passing is a case for the calculators and the guides."""
    if _SHOW.search(turn.question) or len(_other_words(turn.question, cited)) < _STORY_WORDS:
        return False
    from ingest.guides.library import shelf

    explained = {article for guide in shelf(turn.settings).values() for article in guide.articles}
    return all(article in explained and cite(turn.settings, *article) for article in wanted)


def _is_unheard_of(turn: Turn, law: str) -> bool:
    """Not a law that we hold or a loose name for one, yet within the profile's subject."""
    from ingest.guides import lexicon

    is_ours = bool(set(lexicon.terms(turn.question)) - {"정의"})
    loosely_known = any(names.squash(law) in key for key in names.known())
    return is_ours and not loosely_known and not lookup.contents(turn.settings, law)


def _last_law(turn: Turn) -> str | None:
    sources = (source for exchange in turn.history[-1:] for source in exchange.answer.get("sources", []))
    return next((source["law"] for source in sources if source.get("law")), None)


def _day(question: str) -> str | None:
    """The day of `2019년 5월 기준`. A year alone means its end."""
    found = _DAY.search(question)
    if found is None:
        return None
    month, day = (found[2], found[3] or 1) if found[2] else (12, 31)
    return f"{found[1]}-{int(month):02}-{int(day):02}"


def _explains(guide: Evidence, subject: Evidence) -> bool:
    return bool(subject.law) and any(governing.title == subject.title for governing in guide.cites[:1])


def _introduction(evidence: Evidence) -> str:
    if evidence.law and (evidence.text.startswith("삭제") or evidence.title.endswith("(삭제)")):
        return say("repealed", title=f"{evidence.law} {evidence.article}")
    kind = "no_text" if not evidence.text else "whole_article" if evidence.law else "whole_ruling"
    return say(kind, title=evidence.title)


def _not_found(reasons: list[str], uses: list[Evidence]) -> Draft:
    return Draft(text="\n".join([*reasons, say("check_the_name")]), status="unverified", uses=uses)
