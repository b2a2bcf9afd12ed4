"""Answers from an attached file by quoting it, or says what the file is."""

import re
from collections.abc import Sequence

from core import attachments
from core.attachments import Attachment
from core.evidence import Evidence
from core.reasoning import Draft, Observation, Plan, ToolCall, Turn
from core.wordlists import beside
from korean import passages as sentences
from reasoners.embedded import quoting

_TOOL, _PASSAGES, _OUTLINE, _FOLLOWS = "search_attachments", 16, 12, 0.7
_SURE_GUIDE, _CONCERNS = 0.4, 0.4


def _say(name: str, /, **values: str) -> str:
    return str(beside(__file__)["say"][name]).format(**values)


def _files(turn: Turn, ids: Sequence[str]) -> list[Attachment]:
    return [file for each in ids if (file := attachments.find(turn.store, turn.user_id, each))]


def _subject(question: str, files: Sequence[Attachment]) -> str:
    """The question without the words that only point at the file."""
    for file in files:
        question = re.sub(rf"{re.escape(file.name)}\w*", " ", question)
    question = re.sub(beside(__file__)["this_file"], " ", question)
    general = re.compile(beside(__file__)["general"], re.VERBOSE)
    return " ".join(word for word in question.split() if not general.fullmatch(word.strip("?.!,")))


def _is_answered_by(files: Sequence[Attachment], question: str, coverage: float) -> bool:
    from ingest.documents import attached

    found = attached.search(files, quoting.search_words(question), _PASSAGES)
    return any(quote.coverage >= coverage for quote in quoting.best_quotes(question, [e.text for e in found]))


def _is_for_the_guides(turn: Turn) -> bool:
    from ingest import guides

    found = guides.search(turn.settings, turn.question, turn.profile.collections, 1)
    return bool(found) and found[0].score >= _SURE_GUIDE


def sees(turn: Turn) -> float:
    return 1 if plan(turn) else 0


def plan(turn: Turn) -> Plan | None:
    files = _files(turn, turn.attachments)
    if not files:
        return None
    named = [file for file in files if file.name in turn.question]
    new = [file for file in files if file.id in turn.new_attachments]
    subject, ordinary = _subject(turn.question, files), [file for file in files if not file.facts]
    words = quoting.search_words(subject)
    follows = bool(turn.history) and turn.history[-1].plan.get("skill") == "attachments"
    if not named and not re.search(beside(__file__)["points"], turn.question, re.VERBOSE):
        if not ordinary:
            return None
        if not words:
            is_ours = bool(new) or (follows and bool(re.search("요약|정리|핵심", turn.question)))
        elif re.search(beside(__file__)["defines"], turn.question) and _is_for_the_guides(turn):
            is_ours = False
        elif new:
            is_ours = _is_answered_by(new, subject, _CONCERNS) or not _is_for_the_guides(turn)
        else:  # A file from some turns ago does not outrank a guide written for the question.
            is_ours = _is_answered_by(ordinary, subject, _FOLLOWS) and (
                follows or not _is_for_the_guides(turn)
            )
        if not is_ours:
            return None
    chosen = named or new or (files if words else files[-1:])
    args = {"query": words, "top_k": _PASSAGES, **({"file": chosen[0].name} if len(chosen) == 1 else {})}
    return Plan(
        refine_question=turn.question,
        intention="첨부 파일에서 찾기" if words else "첨부 파일 요약",
        tool_plan=[ToolCall(tool=_TOOL, args=args)],
        follows=follows,
        notes={"subject": subject if words else "", "files": [file.id for file in chosen]},
    )


def _sections(**parts: Sequence[str]) -> str:
    headings = {"summary": "핵심 요약", "detail": "상세 설명", "caution": "주의사항", "further": "추가 확인"}
    return "\n\n".join(f"## {headings[name]}\n" + "\n".join(lines) for name, lines in parts.items() if lines)


def _answer(question: str, passages: Sequence[Evidence], files: Sequence[Attachment]) -> Draft:
    quotes = quoting.best_quotes(question, [passage.text for passage in passages])
    if not quotes or quotes[0].coverage < quoting.ANSWERS / 2:
        names = ", ".join(quoting.as_text(file.name) for file in files)
        return Draft(text=f"{_say('nothing', names=names)} {_say('try_again')}", status="unverified", uses=[])
    is_sure = quotes[0].coverage >= quoting.ANSWERS
    best, *others = uses = [passages[q.passage].model_copy(update={"text": q.text}) for q in quotes]
    lead = [
        _say("found" if is_sure else "nearest", where=quoting.where(best)),
        f"> {quoting.as_text(best.text)}",
    ]
    if not is_sure:
        return Draft(text="\n".join([*lead, "", _say("try_again")]), status="unverified", uses=[best])
    more = [f"\n{quoting.where(other)}\n> {quoting.as_text(other.text)}" for other in others]
    detail = [_say("more"), *more] if more else []
    return Draft(text=_sections(summary=lead, detail=detail, caution=[_say("caution")]), uses=uses)


def _outline(parts: Sequence[sentences.Sentence]) -> list[str]:
    """The headings of the commonest top rank, spread over the whole file."""
    headings = list(dict.fromkeys(part.heading for part in parts if part.heading))
    for rank in (r"제\s?\d+\s?장", r"[Ⅰ-Ⅻ]", r"제\s?\d+\s?조", r"\d+-\d", r"[■◆]", r"\d", ""):
        if len(same := [heading for heading in headings if re.match(rank, heading)]) >= (3 if rank else 0):
            # Without its number, a clause of the file cannot be taken for an article of a statute.
            bare = (re.sub(r"^(?:제\s?\d+\s?[조장절](?:의\d+)?|[\dⅠ-Ⅻ■□◆▶][\d.-]*)\s*", "", h) for h in same)
            names = list(dict.fromkeys(re.sub(r"^[(\[<](.*)[)\]>]$", r"\1", name) for name in bare))
            return [name for name in names[:: max(1, round(len(names) / _OUTLINE))] if name][: _OUTLINE + 3]
    return []


def _summary(files: Sequence[Attachment], passages: Sequence[Evidence]) -> Draft:
    summary, detail, uses = [], [], []
    for file in files:
        parts = [part for page in file.pages for part in sentences.split(page)]
        first = next((passage for passage in passages if passage.source_file == file.name), None)
        if not parts or not first:
            continue
        lines = [part.text for part in parts[:8] if len(part.text) < 60 and len(part.text.split()) < 12]
        title = next(
            (line for line in lines if re.search(beside(__file__)["title"], line)), parts[0].text[:60]
        )
        size = f"{len(file.pages):,}쪽짜리 " if len(file.pages) > 1 else ""
        summary.append(
            _say("about", name=quoting.as_text(file.name), size=size, title=quoting.as_text(title))
        )
        prose = (part.text for part in parts if not part.is_heading and part.text != title)
        opening = [text for text in prose if 25 < len(text) < 300 and re.search(r"[다요함음]\.?$", text)][:2]
        if opening:
            detail += [_say("opening"), *(f"> {quoting.as_text(text)}" for text in opening), ""]
        if len(outline := _outline(parts)) > 1:
            summary.append(_say("covers", topics=quoting.as_text(" / ".join(outline[:4]))))
            detail += [_say("outline"), *(f"- {quoting.as_text(heading)}" for heading in outline), ""]
        uses.append(first.model_copy(update={"text": "\n".join([title, *opening, *outline])}))
    text = _sections(
        summary=summary, detail=detail, caution=[_say("summary_caution")], further=[_say("invitation")]
    )
    return Draft(text=re.sub(r"\n{3,}", "\n\n", text), uses=uses)


def compose(turn: Turn, plan: Plan, seen: Sequence[Observation]) -> Draft:
    result, files = seen[0].result, _files(turn, plan.notes["files"])
    if not result.ok:
        return Draft(text=result.summary, status="unverified", uses=[])
    if plan.notes["subject"] or not result.evidence:
        return _answer(plan.notes["subject"], result.evidence, files)
    return _summary(files, result.evidence)
