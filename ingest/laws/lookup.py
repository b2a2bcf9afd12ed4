"""Exact look-up of an article or a ruling, as evidence."""

import re
from datetime import date

from core.evidence import Evidence
from core.settings import Settings
from ingest.laws import manifest, names, store
from ingest.laws.texts import Article, Ruling, korean_date

_RELATED_ARTICLE = re.compile(r"\s?[(\[][^\[\]]*?제\d+조.*관련[)\]]")
"""In the title of a 별표, where it would read as a citation."""


def cite(settings: Settings, law: str, article: str, day: date | None = None) -> Evidence | None:
    """The article in force on `day` (today by default), or None when there is no such article.

    Before its law is synced the text is empty, and the manifest says that it exists.
    """
    today = settings.now().date()
    name, effective = store.version(settings, names.official(law), day or today) or (names.official(law), "")
    if effective:
        found = store.articles(settings, name, effective, article)
    elif (listed := manifest.laws().get(name)) and article in listed["articles"]:
        found, effective = [Article(article, listed["articles"][article][0], "")], listed["effective"]
    else:
        found = []
    return statute_evidence(name, effective, found[0], day or today, today) if found else None


def statute_evidence(law: str, effective: str, article: Article, day: date, today: date) -> Evidence:
    warning = None
    if effective > day.isoformat():
        asked = "지금" if day == today else f"{korean_date(day.isoformat())} 당시"
        warning = (
            f"인용한 {law} 조문은 {korean_date(effective)}부터 시행되는 내용이어서 {asked}의 조문과 "
            "다를 수 있습니다. 국가법령정보센터에서 확인해 주세요."
        )
    title = _RELATED_ARTICLE.sub("", article.title)
    return Evidence(
        kind="statute",
        title=f"{law} {article.label}" + (f"({title})" if title else ""),
        text=article.text,
        law=law,
        article=article.label,
        effective=effective,
        url=article.url or names.link(law, article.label),
        warning=warning,
    )


def contents(settings: Settings, law: str) -> dict[str, str]:
    """The titles of a law's articles by label. Empty for a law that is neither stored nor in the manifest."""
    name = names.official(law)
    if stored := store.version(settings, name, settings.now().date()):
        return {article.label: article.title for article in store.articles(settings, *stored)}
    listed = manifest.laws().get(name)
    return {label: entry[0] for label, entry in listed["articles"].items()} if listed else {}


def why_missing(settings: Settings, law: str, article: str) -> str:
    """A Korean sentence for an article that `cite` did not find. An unknown law may well exist."""
    numbered = [label for label in contents(settings, law) if label.startswith("제")]
    if not numbered:
        return (
            f"말씀하신 법령({law})은 제가 가진 법령 목록에 없어, "
            "실제로 있는지와 내용을 확인해 드릴 수 없습니다."
        )
    if not article.startswith("제"):
        return (
            f"{law}에서 말씀하신 {article.split()[0]} 내용은 제가 가진 자료에 없어 확인해 드릴 수 없습니다."
        )
    return f"{law} {article} 조문은 없습니다. 제가 가진 자료에서 이 법령은 {numbered[-1]}까지 있습니다."


def has_changed(settings: Settings, law: str, article: str) -> bool:
    """Whether the stored text in force differs from the one that the manifest was made from."""
    today = settings.now().date()
    stored, listed = store.version(settings, law, today), manifest.laws().get(law)
    if not stored or not listed or article not in listed["articles"] or stored[1] > today.isoformat():
        return False
    found, digest = store.articles(settings, *stored, article), listed["articles"][article][1]
    return not found or bool(digest and found[0].digest != digest)


def cite_ruling(settings: Settings, number: str) -> Evidence | None:
    """A judgment or a 해석례 by number. None says only that it is not in the collection."""
    if stored := store.ruling(settings, number):
        return ruling_evidence(stored, number)
    if listed := manifest.cases().get(number):
        court, decided, url = listed
        return ruling_evidence(Ruling("case", number, court, decided, "", "", "", "", url), number)
    return None


def ruling_evidence(ruling: Ruling, number: str | None = None) -> Evidence:
    number = number or ruling.number
    if ruling.kind == "case":
        title = (
            f"{ruling.body} {number} {'결정' if any(k in number for k in ('마', '카기', '그')) else '판결'}"
        )
        parts = {"판시사항": ruling.question, "판결요지": ruling.holding, "참조조문": ruling.references}
    else:
        title = f"{ruling.body} 법령해석례 {number}"
        parts = {"안건명": ruling.title, "질의요지": ruling.question, "회답": ruling.holding}
    return Evidence(
        kind=ruling.kind,
        title=title,
        text="\n".join(f"[{name}]\n{text}" for name, text in parts.items() if text),
        number=number,
        effective=ruling.decided,
        url=ruling.url or None,
    )
