"""`laws sync` from the official API, which also has the text of each 별표."""

import time
from collections.abc import Callable, Iterator

from core.errors import ServiceError
from core.evidence import Json
from core.settings import Settings
from ingest.laws import manifest, store
from ingest.laws.syncing import install
from ingest.laws.texts import Ruling, Statute
from services.law_api.client import Client, Target

PAUSE_SECONDS = 0.05
_SECONDS = 1800
_INTERPRETED = ("임대차", "공인중개사")
_MOST_FAILURES_IN_A_ROW = 3


def sync(settings: Settings, progress: Callable[[str], None]) -> Json:
    """The statutes come whole or not at all. Rulings are added as far as the service gives them."""
    store.is_synced(settings)  # Refuses a newer format before any download.
    client, wanted = Client(settings, _SECONDS), manifest.laws()
    texts: list[Statute | Ruling] = []
    skipped: list[str] = []
    try:
        for count, name in enumerate(wanted, 1):
            progress(f"[{count}/{len(wanted)}] {name}")
            time.sleep(PAUSE_SECONDS)
            if statute := client.statute(name, settings.now().date()):
                texts.append(statute)
            else:
                skipped.append(f"{name}: 국가법령정보센터의 현행 법령에서 찾지 못했습니다")
        if not texts:
            raise ServiceError("국가법령정보센터가 법령을 한 건도 보내 주지 않았습니다.")
    except ServiceError as error:
        raise ServiceError(
            f"{error} 저장되어 있던 법령은 그대로입니다. "
            "잠시 뒤에 다시 시도하거나, `jipsabu laws sync --mirror`로 공개 미러에서 받아 주세요."
        ) from None
    progress("판례와 법령해석례를 받고 있습니다.")
    try:
        for ruling in _rulings(settings, client, skipped):
            texts.append(ruling)  # One by one, so that those before a failure are kept.
    except ServiceError as error:
        skipped.append(f"나머지 판례와 법령해석례: {error}")
    progress("검색 색인을 만들고 있습니다.")
    install(settings, texts, whole=True)
    return {**store.status(settings), "skipped": skipped}


def _rulings(settings: Settings, client: Client, skipped: list[str]) -> Iterator[Ruling]:
    links = [link for number, (*_, link) in manifest.cases().items() if not store.ruling(settings, number)]
    wanted: list[tuple[Target, str]] = [("prec", link.rpartition("=")[2]) for link in links if link]
    for words in _INTERPRETED:
        wanted += [("expc", serial) for serial in client.find_rulings("expc", words, in_titles=True)]
    failures = 0
    for target, serial in dict.fromkeys(wanted):
        time.sleep(PAUSE_SECONDS)
        try:
            yield client.ruling_by_id(target, serial)
            failures = 0
        except ServiceError as error:
            if (failures := failures + 1) == _MOST_FAILURES_IN_A_ROW:
                raise
            skipped.append(f"일련번호 {serial}: {error}")
