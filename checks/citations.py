"""Holds a draft's articles, 항 and 호, case numbers and telephone numbers against the evidence."""

import re
from collections.abc import Sequence

from checks.figures import supports
from checks.known import Known
from checks.report import Report
from checks.sentences import Article, Provision, Reference, Sentence, paragraphs, split, squeezed, words_of
from checks.support import Pool, same_article
from checks.wording import has, pattern
from core.evidence import Evidence
from core.reasoning import Draft, Turn
from ingest.guides.matching import is_commercial

_HOME_ACT, _SHOP_ACT = "주택임대차보호법", "상가건물 임대차보호법"
_PARAGRAPH_MARGIN, _SHARED_FIGURE, _MIN_WORDS = 0.25, 0.2, 8


class Citations:
    def __init__(self, turn: Turn, draft: Draft, pool: Pool, known: Known, report: Report) -> None:
        self._turn, self._draft, self._pool, self._known, self._report = turn, draft, pool, known, report
        self._strictly = draft.author == "model"
        self.used: list[Evidence] = []

    def check(self, sentences: Sequence[Sentence], copies: Sequence[bool]) -> None:
        held: set[Article] = set()
        found: set[Provision] = set()
        for sentence, is_copy in zip(sentences, copies, strict=True):
            if self._strictly:
                self._check_premises(sentence)
            for reference in sentence.references:
                if is_copy:
                    held.update(reference.articles)
                    continue
                held.update(a for a in reference.articles if self._holds(a, reference, sentence, sentences))
                if self._strictly:
                    found.update(p for p in reference.provisions if self._has_part(p, reference, sentence))
            if not is_copy:
                self._check_numbers(sentence)
        self._report.counts.update(article=len(held), provision=len(found))

    def _holds(
        self, article: Article, reference: Reference, sentence: Sentence, draft: Sequence[Sentence]
    ) -> bool:
        name = " ".join(filter(None, article))
        if self._pool.holds(article):
            if self._strictly and (better := self._pool.better_article(reference, article, draft)):
                self._report.fault("article", f"이 내용은 {name}보다 {better}에 가깝습니다.", sentence.text)
            return True
        if any(same_article(article, earlier) for earlier in self._known.earlier_articles):
            return True
        asked = any(same_article(article, own) for own in self._known.asked_articles)
        if not (asked and self._only_mentions(sentence)):
            detail = f"{name}은(는) 근거에 없습니다. 근거에 있는 조문만 인용하세요."
            self._report.fault("article", detail, sentence.text)
        return False

    def _has_part(self, provision: Provision, reference: Reference, sentence: Sentence) -> bool:
        """False too when the article's text is not at hand, so that nothing could be checked."""
        text = self._pool.text_of(provision.article)
        if not text or "별표" in provision.article[1]:
            return False
        parts = paragraphs(text)
        part = text if provision.paragraph is None else parts.get(provision.paragraph)
        if part is None or (
            provision.item and not re.search(rf"(?m)^\s*{provision.item}(?:의\d+)?\\?\.", part)
        ):
            if not (str(provision.paragraph) in self._known.said and has("no_such", sentence.text)):
                self._report.fault("provision", f"{provision}은(는) 그 조문에 없습니다.", sentence.text)
            return False
        if better := self._better_paragraph(provision, reference, parts):
            detail = f"이 내용은 {provision}이(가) 아니라 제{better}항에 있습니다."
            self._report.fault("provision", detail, sentence.text)
        return True

    def _better_paragraph(self, cited: Provision, reference: Reference, parts: dict[int, str]) -> int | None:
        if cited.paragraph is None or len(reference.clause) < _MIN_WORDS:
            return None

        def fit(number: int) -> float:
            """By the paragraph's own words, or by those for which a guide cites it."""
            figures = [figure for unit in split(parts[number]) for figure in unit.figures]
            shared = any(supports(given, figure) for given in figures for figure in reference.figures)
            named = self._pool.naming(cited._replace(paragraph=number))
            wordings = [words_of(parts[number]), *(other.clause for other in named)]
            return max(self._pool.likeness(reference.clause, w) for w in wordings) + _SHARED_FIGURE * shared

        own = {
            p.paragraph for p in reference.provisions if p.article == cited.article and p.paragraph in parts
        }
        fits = {number: fit(number) for number in parts}
        best = max(fits, key=fits.__getitem__)
        # With two articles cited for one statement, there is no telling which words this one answers for.
        alone = len(set(reference.articles)) == 1
        return best if alone and fits[best] - max(fits[n] for n in own if n) > _PARAGRAPH_MARGIN else None

    def _check_premises(self, sentence: Sentence) -> None:
        """A sentence that speaks of the other kind of premises may cite the other act."""
        laws = [law for law, _ in sentence.articles if law and law.startswith((_HOME_ACT, _SHOP_ACT))]
        if not laws:
            return
        said, words = self._known.said, re.sub(r"(?:주택|상가(?:건물)?) ?임대차보호법", "", sentence.text)
        for law in laws:
            if law.startswith(_SHOP_ACT):
                wrong = has("home", said) and not (is_commercial(said) or has("shop", f"{said} {words}"))
            else:
                wrong = is_commercial(said) and not (has("home", said) or re.search("주택|주거", words))
            if wrong:
                premises, act = ("주택", _HOME_ACT) if law.startswith(_SHOP_ACT) else ("상가", _SHOP_ACT)
                detail = f"{premises}에 관한 질문이므로 {law}이 아니라 {act}이 적용됩니다."
                self._report.fault("premises", detail, sentence.text)

    def _check_numbers(self, sentence: Sentence) -> None:
        earlier = "\n".join(past.text for past in self._turn.history)
        for number in re.findall(pattern("case_number"), sentence.text):
            if holder := self._pool.holder_of(number):
                self.used.append(holder)
            elif not (self._only_mentions(sentence) if number in self._known.said else number in earlier):
                self._report.fault("case", f"사건번호 {number}은(는) 근거에 없습니다.", sentence.text)
        if not self._strictly:
            return
        profile = self._turn.profile
        given = "\n".join([self._known.said, earlier, profile.expert_notice or "", *profile.helplines])
        for number in re.findall(pattern("phone"), sentence.text):
            if number not in given and not self._pool.holder_of(squeezed(number)):
                self._report.fault("figure", f"전화번호 {number}은(는) 근거에 없습니다.", sentence.text)
        if has("english_article", sentence.text) and not sentence.articles:
            detail = "조문은 (주택임대차보호법 제3조)처럼 한국어로 인용하세요."
            self._report.fault("article", detail, sentence.text)

    def _only_mentions(self, sentence: Sentence) -> bool:
        """What the user named may be repeated in order to say that it was not found."""
        return self._draft.status != "answered" or bool(has("denial", sentence.text))
