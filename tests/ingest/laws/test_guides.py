"""Holds the shipped guides against the statute text, and tests how guides are loaded."""

import re

from checks.figures import find_figures, supports
from core.settings import SHIPPED_GUIDES
from ingest import guides, laws
from ingest.guides import library
from ingest.guides.guide import SUMMARY, sections
from ingest.laws import lookup, manifest
from ingest.laws.citations import find_case_numbers, find_citations

OWN = """---
title: 우리 건물 분리수거
as_of: 2026-01-01
articles: [{article}]
asks: [재활용 쓰레기 언제 내놓아요]
---
## 핵심 요약
분리수거는 화요일에 합니다.
"""


def test_every_shipped_guide_loads_and_has_the_shape(settings):
    loaded = library.load(settings)
    files = [path for path in SHIPPED_GUIDES.rglob("*.md") if guides.is_guide(path.read_text("utf-8"))]
    assert loaded.problems == [] and len(loaded.guides) == len(files) >= 150
    misshapen = [
        guide.id
        for guide in loaded.guides.values()
        if len(guide.body) > 1200
        or not 1 <= len(sections(guide.body)[SUMMARY]) <= 4
        or re.search("무조건|100%|틀림없이|안전합니다", guide.text)
    ]
    assert misshapen == []


def test_every_cited_article_and_judgment_exists_and_is_declared(synced):
    faults = []
    for guide in library.shelf(synced).values():
        for law, label in guide.articles:
            article = laws.cite(synced, law, label)
            if article is None or article.warning or article.text.startswith("삭제"):
                faults.append((guide.id, law, label))
        faults += [(guide.id, number) for number in guide.cases if not laws.cite_ruling(synced, number)]
        faults += [(guide.id, n) for n in find_case_numbers(guide.text) if n not in guide.cases]
        inline = {(c.law, c.article) for c in find_citations(guide.text) if c.article.startswith("제")}
        faults += [
            (guide.id, article)
            for article in inline.symmetric_difference(a for a in guide.articles if a[1][0] == "제")
        ]
    assert faults == []


def test_every_figure_is_in_the_article_that_its_sentence_cites(synced):
    """A sentence that cites nothing may rest on any of the guide's articles. Worked examples are left out."""
    faults = []
    for guide in library.shelf(synced).values():
        stated = {article: find_figures(laws.cite(synced, *article).text) for article in guide.articles}
        declared = [figure for written in guide.other_figures for figure in find_figures(written)]
        for line in guide.text.splitlines():
            for sentence in re.split(r"(?<=[.?])\s+", line.partition("예를 들어")[0]):
                cited = [(c.law, c.article) for c in find_citations(sentence) if (c.law, c.article) in stated]
                known = [figure for article in cited or stated for figure in stated[article]] + declared
                faults += [
                    f"{guide.id}: {sentence[claim.start : claim.end]} in {sentence}"
                    for claim in find_figures(sentence)
                    if not any(supports(figure, claim) for figure in known)
                ]
    assert not faults, "\n".join(faults)


def test_the_manifest_matches_the_statutes_and_holds_none_of_their_text(synced):
    assert guides.law_status(synced)["changed_guides"] == {}
    for law in ("주택임대차보호법", "민사집행법", "민법"):
        assert list(manifest.laws()[law]["articles"]) == list(lookup.contents(synced, law))
    assert "하여야 한다" not in manifest.PATH.read_text("utf-8")


def test_a_user_s_guide_is_found_and_a_broken_one_is_left_out(settings):
    folder = settings.data_folder / "guides"
    folder.mkdir(parents=True)
    (folder / "recycling.md").write_text(OWN.format(article="민법 제623조"), "utf-8")
    (folder / "broken.md").write_text(OWN.format(article="어딘가"), "utf-8")
    (folder / "notes.md").write_text("---\ntitle: 메모\n---\n재활용 메모", "utf-8")

    [found] = guides.search(settings, "재활용 쓰레기 버리는 날", "housing", 1)
    assert (found.guide, found.cites[0].article) == ("recycling", "제623조")
    assert [problem.split(": ")[0] for problem in library.load(settings).problems] == [
        str(folder / "broken.md")
    ]
    assert guides.get(settings, "notes") is None and guides.search(settings, "재활용", "regulations", 1) == []

    [cache] = (settings.home / "guides").iterdir()
    assert library._read(cache).guides == library.shelf(settings)
    cache.write_bytes(cache.read_bytes()[:-99])
    assert library._read(cache) is None
