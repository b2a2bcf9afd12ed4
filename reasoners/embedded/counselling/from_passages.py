"""Chooses and quotes the passages of ingested documents that answer a question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.evidence import Evidence
from core.reasoning import Draft, Observation, Turn
from core.settings import MAX_QUESTION_CHARS
from ingest import documents
from ingest.guides import lexicon
from ingest.guides.guide import sections
from ingest.guides.library import load
from reasoners.embedded import quoting
from reasoners.embedded.counselling.wording import CAUTION, DETAIL, SUMMARY, layout, say
from reasoners.embedded.counselling.words import content_words

_A_DOCUMENT = re.compile(
    r"(?<!\S)\S+\.(?:pdf|hwpx?|docx|txt|md|xlsx)\S*"
    r"|(?:서울시\s?)?(?:(?:입주자\s?)?모집\s?공고(?!일)|공고문|(?<!\S)공고에"
    r"|(?:문서|자료|파일|책자)(?:에|상|를?\s?보)|안내문|안내서|사례집|체크\s?리스트[에상]|지침[에상]|가이던스|매뉴얼"
    r"|약관[에상]|faq|pdf)\S*",
    re.IGNORECASE,
)
_A_DAY = re.compile(r"(?:발표|접수|계약|공고|입주|시행|마감|체결|납부)일|시기")
_A_FIGURE = re.compile("언제|며칠|몇|얼마")
_CONTENTS_LINE = re.compile(r"[·.…‥]{5,}")
# A specimen form answers nothing, although `금 000,000원` looks like a figure.
_FORM_BLANK = re.compile(r"(?<![\d,])0{2,3},000|○{3}")
_BULLET = re.compile(r"^[ㅇ○◯●◦•·□■▌※§*\s]+")
_BODY = re.compile(r"\n[^\n]*(?::|다\.).*", re.DOTALL)
_COVER_CHARS, _MARGIN_CHARS, _SEQUEL_CHARS = 80, 200, 1200
_SHORT_ANSWER, _ASIDE_CHARS = 260, 300
_CANDIDATES, _SHORT_DOCUMENT = 12, 20_000


@dataclass(frozen=True)
class Passage:
    evidence: Evidence
    lines: tuple[str, ...]
    coverage: float
    """The share of the question's words that the quote has."""

    @property
    def quote(self) -> str:
        return " ".join(self.lines)


@dataclass(frozen=True)
class Quotes:
    passages: list[Passage]
    named: bool
    """Whether the question points at a document, by its kind or by a name on its cover."""
    is_short: bool = False
    """Whether the best one's document is too short to hold a question's words by chance."""


def without_document_names(question: str) -> str:
    return _A_DOCUMENT.sub(" ", question).strip() or question


def search_query(question: str) -> str:
    """With the words that a document may use in place of the question's."""
    asked = without_document_names(question)
    others = (word for subject in quoting.subjects(asked) for word in subject[1:] if word not in asked)
    return " ".join([asked, *dict.fromkeys(others)])[:MAX_QUESTION_CHARS]


def choose(turn: Turn, question: str, seen: Sequence[Observation]) -> Quotes:
    found = [
        (evidence, observation.call.args.get("collection"))
        for observation in seen
        for evidence in observation.result.evidence
        if evidence.kind == "document" and len(_CONTENTS_LINE.findall(evidence.text)) < 2
    ]
    asked = without_document_names(question)
    named = asked != question.strip()
    # An estate's name picks its document and, being on every page, says nothing about which line.
    matcher = load(turn.settings).matcher
    firsts = {e.source_file: _first_page(turn, e, collection) for e, collection in found}
    covers = {
        name: lexicon.letters(f"{name} {_BODY.sub('', page)[:_COVER_CHARS]}") for name, page in firsts.items()
    }
    for word in content_words(asked):
        holders = {name for name, cover in covers.items() if word.stem in cover}
        rest = re.sub(rf"{word.stem}\S*", " ", asked, flags=re.IGNORECASE)
        if holders and len(word.stem) > 3 and not matcher.knows(word.stem) and content_words(rest):
            found, asked, named = [pair for pair in found if pair[0].source_file in holders], rest, True
    widened = [_widened(turn, evidence, collection) for evidence, collection in found]
    asked = re.sub(r"몇\s?\S+", "몇", asked)  # The unit in 몇 년이야 is no subject.
    asked += " 언제" if _A_DAY.search(asked) else ""
    settings = [
        quoting.Setting("" if e.row else quoting.cover_of(firsts[e.source_file]), sequel)
        for e, sequel in widened
    ]
    quotes = quoting.best_quotes(asked, [evidence.text for evidence, _ in widened], _CANDIDATES, settings)
    quotes = [quote for quote in quotes if not _FORM_BLANK.search(quote.text)]
    if _A_FIGURE.search(asked):
        # In `당첨자 발표: 2025.12.23.` the figure belongs to the word; elsewhere in a sentence it may not.
        stems = "|".join(word.stem.removesuffix("일") for word in content_words(asked) if len(word.stem) > 1)
        quotes.sort(key=lambda quote: not re.search(rf"(?:{stems})[가-힣]{{0,3}} ?: ?\d", quote.text))
    passages = [_passage(quote, *widened[quote.passage]) for quote in quotes]
    return Quotes(passages, named, bool(quotes) and _size(turn, *found[quotes[0].passage]) < _SHORT_DOCUMENT)


def _size(turn: Turn, passage: Evidence, collection: str | None) -> int:
    own = (one for one in documents.stored(turn.settings, collection) if one.name == passage.source_file)
    return sum(len(page.text) for document in own for page in document.pages)


def _passage(quote: quoting.Quote, evidence: Evidence, sequel: str) -> Passage:
    if "".join(quote.lines[-1].split()) not in "".join(evidence.text.split()):
        evidence = evidence.model_copy(update={"text": f"{evidence.text}\n{sequel}".strip()})
    return Passage(evidence, (_BULLET.sub("", quote.lines[0]), *quote.lines[1:]), quote.coverage)


def answer(passages: Sequence[Passage], guide: Evidence | None) -> Draft:
    """`guide` also matches the question well, and adds the general rule."""
    best, *others = passages
    is_short = len(best.quote) <= _SHORT_ANSWER
    leading = [best, *(others[:1] if is_short and others and len(others[0].quote) <= _SHORT_ANSWER else [])]
    parts = {
        SUMMARY: [say("from_document"), *(f"- {_quoted(passage)}" for passage in leading)],
        DETAIL: [f"- {_quoted(passage)}" for passage in passages[len(leading) : len(leading) + 1]],
        CAUTION: [f"- {say('document_caution')}"],
    }
    uses = [passage.evidence for passage in passages[: len(leading) + 1]]
    if guide:
        parts[DETAIL] = [f"- **{guide.title}**: {' '.join(sections(guide.text)[SUMMARY][:2])}"]
        uses = [*uses[: len(leading)], guide]
    return Draft(text=layout(parts), uses=uses)


def aside(passages: Sequence[Passage]) -> tuple[Evidence, str] | None:
    """A list item that adds a short quote to a guide's answer, and its evidence."""
    short = next((passage for passage in passages if len(passage.quote) <= _ASIDE_CHARS), None)
    return (short.evidence, f"- {say('also_in_document')} {_quoted(short)}") if short else None


def _quoted(passage: Passage) -> str:
    return f"**{quoting.where(passage.evidence)}**\n  {quoting.as_lines(passage.lines, '  ')}"


def _first_page(turn: Turn, passage: Evidence, collection: str | None) -> str:
    return (documents.page_text(turn.settings, collection, passage.source_file or "", 1) or "")[
        :_SEQUEL_CHARS
    ]


def _widened(turn: Turn, passage: Evidence, collection: str | None) -> tuple[Evidence, str]:
    """With the lines around it on its page, since it can begin or end in mid-sentence; and what follows."""
    page, next_page = documents.surroundings(turn.settings, collection, passage)
    # The page has lost its running head, and the passage may not have.
    lines = [line for line in passage.text.split("\n") if line.strip() and line in page]
    longest = max(lines, key=len, default="")
    if not longest:
        return passage, ""
    start = page.find(passage.text)
    start = start if start >= 0 else max(0, page.find(longest) - passage.text.find(longest))
    end = start + len(passage.text)
    opening = max(page.rfind("\n", 0, max(0, start - _MARGIN_CHARS)) + 1, start - 2 * _MARGIN_CHARS)
    closing = page.find("\n", end + _MARGIN_CHARS)
    closing = min(closing if closing > 0 else len(page), end + 2 * _MARGIN_CHARS)
    sequel = "\n".join(filter(None, [page[closing:].removeprefix("\n"), next_page]))[:_SEQUEL_CHARS]
    return passage.model_copy(update={"text": page[opening:closing].lstrip()}), sequel
