"""Ranks the passages of some documents by their words, for collections and attachments alike."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from core.evidence import Evidence
from ingest.documents import chunks, flow
from ingest.documents.shelf import Document
from ingest.keywords import KeywordIndex, Scores, best, tokens
from ingest.readers import Page

CONTEXT_WEIGHT = 0.6
SAME_CONTEXT_DISCOUNT = 0.7
_CONTEXT_PASSAGES = 8
_LONGEST_PAGE = 3000
_OCR_WARNING = "글자 인식(OCR)으로 읽은 문서라 틀린 글자가 있을 수 있으니, 숫자는 원본과 대조해 주세요."


def page_evidence(document: Document, page: Page, text: str, score: float = 0) -> Evidence:
    # For a long text that has no pages, "page 1" would send the reader to the wrong place.
    is_paged = len(document.pages) > 1 or page.ocr or document.name.lower().endswith(".pdf")
    return Evidence(
        kind="document",
        title=page.question or document.name,
        text=text,
        source_file=document.name,
        page=page.number if is_paged or len(page.text) <= _LONGEST_PAGE else None,
        row=page.number if page.question else None,
        warning=_OCR_WARNING if page.ocr else None,
        score=score,
    )


def passage_texts(document: Document) -> list[str]:
    return [page.text[start:end] for page in document.pages for start, end in chunks.spans(page.text)]


@dataclass(frozen=True, eq=False)
class Passages:
    documents: Sequence[Document]
    places: NDArray[np.int32]
    """A row for each passage: document, page position, start, end and context."""
    words: KeywordIndex
    contexts: KeywordIndex
    """Whole pages, or stretches of a long one: a question's words are often spread over several passages."""

    @classmethod
    def build(cls, documents: Sequence[Document]) -> Self:
        places, passages, contexts = [], [], list[str]()
        for owner, document in enumerate(documents):
            for position, page in enumerate(document.pages):
                spans = chunks.spans(page.text)
                # A FAQ row is about its question, in whichever passage the answer goes on.
                topic = f"{page.question} " * 2 if page.question else ""
                for at in range(0, len(spans), _CONTEXT_PASSAGES):
                    group = spans[at : at + _CONTEXT_PASSAGES]
                    places += [(owner, position, start, end, len(contexts)) for start, end in group]
                    passages += [topic + page.text[start:end] for start, end in group]
                    contexts.append(topic + page.text[group[0][0] : group[-1][1]])
        table = np.array(places, np.int32).reshape(-1, 5)
        return cls(documents, table, KeywordIndex.build(passages), KeywordIndex.build(contexts))

    def _scores(self, query: dict[str, float]) -> Scores:
        own, around = self.words.scores(query), self.contexts.scores(query)
        if not own.any():
            return own
        around *= CONTEXT_WEIGHT / around.max()
        mixed: Scores = own * ((1 - CONTEXT_WEIGHT) / own.max()) + around[self.places[:, 4]] * (own > 0)
        return mixed

    def search(
        self,
        query: str,
        top_k: int,
        bonuses: Iterable[tuple[int, float]] = (),
        *,
        whole_sentences: bool = False,
    ) -> list[Evidence]:
        """Best first. `score` is the share of the query's words in the passage, weighed by their rarity."""
        bag = dict.fromkeys(tokens(query), 1.0)
        scores = self._scores(bag)
        for passage, bonus in bonuses:
            scores[passage] += bonus
        ranked, taken = [], dict[int, int]()
        for passage, score in best(scores, top_k * _CONTEXT_PASSAGES):
            context = int(self.places[passage, 4])
            ranked.append((-score * SAME_CONTEXT_DISCOUNT ** taken.get(context, 0), passage))
            taken[context] = taken.get(context, 0) + 1
        rarity, found = self.words.idf(bag), dict[tuple[str, int | None], Evidence]()
        for _, passage in sorted(ranked):
            if len(found) == top_k:
                break
            evidence = self._evidence(passage, rarity, whole_sentences)
            found.setdefault((evidence.text, evidence.page), evidence)  # A copy of a file adds nothing.
        return list(found.values())

    def _evidence(self, passage: int, rarity: dict[str, float], whole_sentences: bool) -> Evidence:
        owner, position, start, end, _ = self.places[passage].tolist()
        document = self.documents[owner]
        page = document.pages[position]
        text = chunks.widened(page.text, start, end) if whole_sentences else page.text[start:end].strip()
        text = flow.run_on(document.pages, position, text)
        present = set(tokens(f"{page.question or ''} {text}"))
        share = sum(value for token, value in rarity.items() if token in present) / (
            sum(rarity.values()) or 1
        )
        return page_evidence(document, page, text, round(share, 4))
