"""Chooses and quotes the passage of an ingested document that answers a question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.evidence import Evidence
from core.reasoning import Draft, Observation, Turn
from reasoners.embedded.counselling.wording import CAUTION, DETAIL, SUMMARY, layout, say
from reasoners.embedded.counselling.words import Word, fit

_A_DOCUMENT = re.compile(
    r"(?:입주자\s?)?모집\s?공고\S*|공고문\S*|공고에\S*|(?:문서|자료|파일|책자)(?:에|상|를\s?보|\s?보)\S*"
    r"|(?:안내문|안내서|사례집|체크\s?리스트|지침|가이던스|매뉴얼|규정집|약관|faq|pdf)\S*|\S+\.(?:hwpx?|docx|txt|md|xlsx)\S*",
    re.IGNORECASE,
)
_MARK = r"[ㅇ○◯●◦•·□■◇◆▶▷►※§*\-–\ue000-\uf8ff]|#+"
_NEW_ITEM = re.compile(rf"\s*(?:{_MARK}|[①-⑳❶-❿]|\(?\d+(?:-\d+)?[.)]\s|[가-하][.)]\s|[QA]\d*[.:]|[^|]*: [^|]*\|)")
_SENTENCE_END = re.compile(r"(?<=[가-힣][.?])\s+")
_IS_HEADING = re.compile(r"\?$|^.{0,40}(?<![다음함임요.])$")
_CONTENTS_LINE = re.compile(r"[·.…‥]{5,}")
_WRAPPED_CHARS = 24
_COVER_CHARS = 80
_SUMMARY_CHARS, _DETAIL_CHARS, _SIDE_CHARS = 330, 420, 220
_RANK_COST = 0.03


@dataclass(frozen=True)
class Passage:
    evidence: Evidence
    fit: float
    """The share of the question's words in the quoted lines and their neighbours."""
    lines: list[str]
    """From the line that fits best to the passage's end."""


def without_document_names(question: str) -> str:
    """Differs from the question exactly when that points at a document."""
    return _A_DOCUMENT.sub(" ", question)


def ranked(turn: Turn, words: list[Word], seen: Sequence[Observation]) -> list[Passage]:
    from ingest import documents

    found = []
    for observation in seen:
        passages = [e for e in observation.result.evidence if e.kind == "document"]
        for rank, evidence in enumerate(passages):
            lines = _lines(evidence.text)
            if not lines or len(_CONTENTS_LINE.findall(evidence.text)) > 1:
                continue
            # A word on the cover, such as an estate's name, picks the document and says nothing of the line.
            collection = observation.call.args.get("collection")
            cover = (documents.page_text(turn.settings, collection, evidence.source_file or "", 1) or "")[:_COVER_CHARS]
            about = f"{evidence.title} {cover}"
            inner = [word for word in words if fit([word], about) < 1] or words
            start = max(range(len(lines)), key=lambda at: _opening_fit(inner, lines[at:]))
            quoted = " ".join(_take(lines[start:], _SUMMARY_CHARS))
            share = (fit(words, f"{about} {evidence.text}") + fit(inner, quoted)) / 2
            found.append(Passage(evidence, share - rank * _RANK_COST, lines[start:]))
    return sorted(found, key=lambda passage: -passage.fit)


def answer(best: Passage, second: Passage | None) -> Draft:
    summary = _take(best.lines, _SUMMARY_CHARS)
    detail = [f"> - {line}" for line in _take(best.lines[len(summary) :], _DETAIL_CHARS)]
    parts = {
        SUMMARY: [_place("from_document", best.evidence), *(f"> - {line}" for line in summary)],
        DETAIL: [*detail, *([""] if detail and second else []), *([aside(second)] if second else [])],
        CAUTION: [f"- {say('document_caution')}"],
    }
    return Draft(text=layout(parts), uses=[passage.evidence for passage in (best, second) if passage])


def aside(passage: Passage) -> str:
    """A list item that adds a passage to another answer."""
    quotes = (f"  > {line}  " for line in _take(passage.lines, _SIDE_CHARS))
    return "\n".join([f"- {_place('also_in_document', passage.evidence)}", *quotes]).rstrip()


def _place(sentence: str, evidence: Evidence) -> str:
    name = _plain(evidence.source_file or evidence.title)
    return say(sentence, file=name, page=f" {evidence.page}쪽" if evidence.page else "")


def _plain(text: str) -> str:
    """A document's text must not become a link, an image or a tag."""
    return re.sub(r"(?<=\])(?=[(\[:])|(?<=<)(?=[A-Za-z/!])", " ", text)


def _lines(text: str) -> list[str]:
    """Items and sentences, with the line breaks of the printed page undone."""
    items: list[str] = []
    wrapped = False
    for line in text.splitlines():
        if wrapped and not _NEW_ITEM.match(line):
            items[-1] += line
        else:
            items.append(line)
        wrapped = len(line) >= _WRAPPED_CHARS and " | " not in line
    sentences = (" ".join(part.split()) for item in items for part in _SENTENCE_END.split(item))
    cleaned = (_plain(re.sub(rf"^(?:(?:{_MARK})\s*)+(?!\d+%)", "", sentence)) for sentence in sentences)
    return [line for line in cleaned if re.search("[가-힣A-Za-z]{2}", line)]


def _opening_fit(words: list[Word], lines: list[str]) -> float:
    """A good place to start speaks of the question itself, and so does what follows it."""
    is_dangling = len(lines) == 1 and _IS_HEADING.search(lines[0])
    lead = fit(words, lines[0]) * (1.15 if _IS_HEADING.search(lines[0]) else 1)
    return (lead + fit(words, " ".join(_take(lines, _SUMMARY_CHARS)))) * (0.5 if is_dangling else 1)


def _take(lines: list[str], room: int) -> list[str]:
    """The first lines that fit, never ending on a question whose answer is left out."""
    taken: list[str] = []
    for line in lines:
        if len(line) > room and taken and not _IS_HEADING.search(taken[0]) or len(line) > room and len(taken) > 1:
            break
        taken.append(line)
        room -= len(line)
    while len(taken) > 1 and taken[-1].endswith("?"):
        taken.pop()
    return taken
