"""What one law look-up takes from the service. Without a key, or after a failure, it is the local copy."""

import re
import time
from collections.abc import Callable
from datetime import date
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

from core.errors import ServiceError
from core.evidence import Evidence
from core.privacy import mask
from core.settings import Settings
from ingest import laws
from ingest.laws import lookup, names
from ingest.laws.texts import Statute, korean_date

if TYPE_CHECKING:
    from services.law_api.client import Client, Target

T = TypeVar("T")
_SECONDS = 12
_KEPT_SECONDS = 3600
_EACH_KIND, _SHORT_QUERY_WORDS = 2, 3
_ASKS = {"prec": "판례|판결", "expc": "해석례|유권 ?해석|법령 ?해석"}
_ASKING = re.compile(
    r"(?:판례|판결|해석|유권|법령|대법원|관련|관한|대한|최근|최신|찾아|알려|보여|검색|있나|있어|주세요|줘)\S*|[^\w\s]"
)


@lru_cache(maxsize=32)
def _slot(settings: Settings, name: str, day: date, hour: int) -> list[Statute | None]:
    """Holds a statute once it is fetched, for the rest of the hour: 민법 is over a megabyte."""
    return []


class Live:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._client: Client | None = None
        self._outage = ""
        self._copies: list[str] = []
        if settings.law_api_key:
            from services.law_api import client

            self._client = client.Client(settings, _SECONDS)

    @property
    def notices(self) -> list[str]:
        if not self._outage:
            return []
        copies = ", ".join(dict.fromkeys(self._copies))
        return [
            f"{self._outage} "
            + (f"저장된 사본({copies})" if copies else "저장된 자료")
            + "만으로 안내해 드립니다."
        ]

    def article(self, law: str, label: str, day: date | None) -> Evidence | str:
        """The article, or a Korean sentence on why there is none."""
        today = self._settings.now().date()
        if statute := self._statute(names.official(law), day or today):
            if found := next((article for article in statute.articles if article.label == label), None):
                return lookup.statute_evidence(statute.name, statute.effective, found, day or today, today)
            return f"{statute.name} {label} 조문은 없습니다. 국가법령정보센터에서 확인한 결과입니다."
        if stored := laws.cite(self._settings, law, label, day):
            if stored.text and stored.effective:
                self._copies.append(f"{stored.law} {korean_date(stored.effective)} 시행")
            return stored
        if self._outage:
            return f"{law} {label} 조문은 지금 확인하지 못했습니다. 잠시 뒤에 다시 물어봐 주세요."
        return lookup.why_missing(self._settings, law, label)

    def ruling(self, number: str) -> Evidence | None:
        """A ruling does not change, so a stored text is enough."""
        stored = laws.cite_ruling(self._settings, number)
        found = None if stored and stored.text else self._ask(lambda client: client.ruling(number))
        return lookup.ruling_evidence(found, number) if found else stored

    def more_rulings(self, query: str, articles: list[Evidence], known: list[Evidence]) -> list[Evidence]:
        """Judgments or 해석례, for a query that asks for them.

        The service wants all the words in the text, so a long question is sent as its best article's title.
        """
        words = _ASKING.sub(" ", mask(query)).split()
        if len(words) > _SHORT_QUERY_WORDS:
            words = re.findall(r"\((.+)\)", articles[0].title) if articles else []
        targets: list[Target] = [t for t in ("prec", "expc") if words and re.search(_ASKS[t], query)]

        def search(client: "Client") -> list[Evidence]:
            ids = [
                (t, serial)
                for t in targets
                for serial in client.find_rulings(t, " ".join(words))[:_EACH_KIND]
            ]
            return [lookup.ruling_evidence(client.ruling_by_id(*pair)) for pair in ids]

        numbers = {evidence.number for evidence in known}
        return [e for e in self._ask(search) or [] if e.text and e.number not in numbers]

    def _statute(self, name: str, day: date) -> Statute | None:
        def fetch(client: "Client") -> Statute | None:
            slot = _slot(self._settings, name, day, int(time.monotonic() // _KEPT_SECONDS))
            if not slot:
                slot.append(client.statute(name, day))
            return slot[0]

        return self._ask(fetch)

    def _ask(self, question: Callable[["Client"], T]) -> T | None:
        if self._client is None or self._outage:
            return None
        try:
            return question(self._client)
        except ServiceError as error:
            self._outage = str(error)
            return None
