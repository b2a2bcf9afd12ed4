"""Makes up registers with known contents, in the forms of entry that 부동산등기법 and its 규칙 prescribe."""

import random
from dataclasses import dataclass, field
from datetime import date, timedelta
from fractions import Fraction

from core.evidence import Json

HOME = "경상남도 김해시 물결로12번길 7, 3동 501호(물결동)"
_PEOPLE = (
    "문해든",
    "배은솔",
    "남궁시내",
    "표하늬",
    "길도하",
    "옥가을",
    "석이든",
    "천보미",
    "문해",
    "주식회사물결건설",
)
_LENDERS = (
    "달빛신용협동조합",
    "주식회사솔바람상호저축은행",
    "한들캐피탈주식회사",
    "달빛제일농업협동조합중앙지점조합",
)
_TRUSTEES = ("주식회사한들자산신탁", "솔바람부동산신탁주식회사")
_SALES = ("매매", "매매", "증여", "상속", "협의분할에 의한 상속", "임의경매로 인한 매각")
# Section, 등기목적, kind, the amount's label, the holder's label, 등기원인.
_RIGHTS = (
    *[("을구", "근저당권설정", "근저당권", "채권최고액", "근저당권자", "설정계약")] * 5,
    ("을구", "저당권설정", "저당권", "채권액", "저당권자", "설정계약"),
    ("을구", "전세권설정", "전세권", "전세금", "전세권자", "설정계약"),
    ("을구", "주택임차권", "임차권", "임차보증금", "임차권자", "달빛지방법원의 임차권등기명령(2020카임771)"),
    ("을구", "구분지상권설정", "지상권", None, "지상권자", "설정계약"),
    ("갑구", "가압류", "가압류", "청구금액", "채권자", "달빛지방법원 물결지원의 가압류 결정(2020카단771)"),
    ("갑구", "압류", "압류", None, "권리자", "압류(징세과-5120)"),
    ("갑구", "가처분", "가처분", None, "채권자", "달빛지방법원의 가처분결정(2020카합77)"),
    (
        "갑구",
        "강제경매개시결정",
        "경매개시결정",
        None,
        "채권자",
        "달빛지방법원의 강제경매개시결정(2020타경771)",
    ),
    ("갑구", "소유권이전담보가등기", "가등기", None, "가등기권자", "대물반환예약"),
)
_PROHIBITION = (
    "이 주택은 입주예정자의 동의 없이는 양도하거나 제한물권을 설정하거나 압류, 가압류, 가처분 등을 할 수 없음"
)
_RENTAL = "이 주택은 임대사업자가 임대의무기간 동안 계속 임대해야 하는 민간임대주택임"
_CAUTION = "이 부동산에 관하여 임대차 등의 법률행위를 하는 경우에는 신탁원부를 확인할 필요가 있음"


@dataclass
class Entry:
    rank: str
    """Empty for a second act under the rank above."""
    cells: list[list[str]]
    """The paragraphs of 등기목적, 접수, 등기원인 and the rest."""
    struck: bool = False
    struck_details: set[int] = field(default_factory=set)
    right: Json | None = None
    label: str | None = None
    name: str = ""
    """What a cancelling row calls it. Empty if it is never cancelled."""
    listed: str = ""
    """Its 등기목적 in the summary. Empty if it is not listed there."""


class History:
    """A random run of sales, shares, trusts, rights, 부기, changes and cancellations."""

    def __init__(self, seed: int, steps: int = 12) -> None:
        self.random = random.Random(seed)
        self.day, self.number = date(2009, 1, 5), 100
        self.rows: dict[str, list[Entry]] = {"갑구": [], "을구": []}
        self.owners: dict[str, Fraction] = {}
        self.trust: tuple[str, Entry] | None = None
        self._sell("소유권보존")
        self.carried_over = self._chance(0.2)
        if self.carried_over:
            self._under("", [], ["부동산등기법 제177조의 6 제1항의 규정에 의하여 2009년 02월 02일 전산이기"])
        titles = (self._sell, self._share, self._entrust, self._complete, self._restrict, self._rename)
        burdens = (*[self._encumber] * 5, *[self._cancel] * 2, *[self._change] * 2, self._pledge)
        for _ in range(steps):
            move = self.random.choice((*titles, *burdens))
            (self._release if self.trust and move in titles else move)()

    @property
    def truth(self) -> Json:
        rights = [entry for rows in self.rows.values() for entry in rows if entry.right]
        return {
            "owners": {name: f"{s.numerator}/{s.denominator}" for name, s in self.owners.items()},
            "live": [entry.right for entry in rights if not entry.struck],
        }

    def _chance(self, odds: float) -> bool:
        return self.random.random() < odds

    def _today(self) -> str:
        return f"{self.day.year}년{self.day.month}월{self.day.day}일"

    def _receipt(self) -> list[str]:
        self.day += timedelta(days=self.random.randint(1, 200))
        self.number += self.random.randint(1, 9000)
        return [self._today(), f"제{self.number}호"]

    def _add(
        self, section: str, purpose: str, cause: str | None, details: list[str], under: str = ""
    ) -> Entry:
        """With no cause at all the registrar entered it unasked, so it has no 접수 and ends with its date."""
        rows, receipt = self.rows[section], self._receipt()
        siblings = sum(bool(row.rank) and row.rank.rpartition("-")[0] == under for row in rows)
        entry = Entry(f"{under}-{siblings + 1}".lstrip("-"), [[purpose], receipt, [], details])
        if cause is None:
            entry.cells[1] = []
            details.append(f"{self._today()} {'부기' if under else '등기'}")
        elif cause:
            entry.cells[2] = [self._today(), cause]
        at = (
            max(n for n, row in enumerate(rows) if f"{row.rank}-".startswith(f"{under}-")) + 1
            if under
            else len(rows)
        )
        while rows[at:] and not rows[at].rank:
            at += 1
        rows.insert(at, entry)
        return entry

    def _under(self, purpose: str, cause: list[str], details: list[str]) -> Entry:
        self.rows["갑구"].append(entry := Entry("", [[purpose], [], cause, details]))
        return entry

    def _as_right(self, entry: Entry, section: str, kind: str, amount: int | None = None) -> None:
        entry.right = {
            "section": section,
            "rank": entry.rank,
            "kind": kind,
            "amount": amount,
            "date": str(self.day),
        }

    def _stranger(self) -> str:
        return self.random.choice([name for name in _PEOPLE if name not in self.owners] or ["한새벽"])

    def _amount(self) -> int:
        return self.random.choice((1, 1000, 100_000)) * self.random.randint(1, 999) + 5_000_000

    def _sell(self, purpose: str = "", cause: str = "", role: str = "소유자", name: str = "") -> Entry:
        names = (
            [name] if name else list(dict.fromkeys(self._stranger() for _ in range(1 + self._chance(0.25))))
        )
        purpose = purpose or ("소유권이전" if len(self.owners) == 1 else "공유자전원지분전부이전")
        cause = "" if "보존" in purpose else cause or self.random.choice(_SALES)
        details = [f"{role} {names[0]} 770315-*******", HOME]
        if names[1:]:
            details = [
                "공유자",
                *(line for n in names for line in ("지분 2분의 1", f"{n} 770315-*******", HOME)),
            ]
        details += [f"거래가액 금{self._amount():,}원"] * (cause == "매매")
        self.owners = dict.fromkeys(names, Fraction(1, len(names)))
        self.deed = self._add("갑구", purpose, cause, details)
        return self.deed

    def _share(self) -> None:
        giver, taker = self.random.choice(list(self.owners)), self._stranger()
        held, whole = self.owners[giver], len(self.owners) > 1 and self._chance(0.5)
        part = held / (1 if whole else self.random.choice((2, 3)))
        how = (
            "전부" if whole else self.random.choice(("일부", f"{_in_words(held)} 중 일부({_in_words(part)})"))
        )
        purpose = "소유권일부이전" if len(self.owners) == 1 else f"{self.deed.rank}번{giver}지분{how}이전"
        self._add(
            "갑구", purpose, "증여", [f"공유자 지분 {_in_words(part)}", f"{taker} 810920-*******", HOME]
        )
        self.owners[giver] -= part
        self.owners[taker] = self.owners.get(taker, Fraction()) + part
        self.owners = {name: share for name, share in self.owners.items() if share}

    def _entrust(self) -> None:
        deed = self._sell(cause="신탁", role="수탁자", name=self.random.choice(_TRUSTEES))
        self._as_right(deed, "갑구", "신탁")
        self.trust = deed.rank, self._under("신탁", [], [f"신탁원부 제{self.day.year}-{self.number % 900}호"])
        self.trust[1].right, deed.right = deed.right, None
        if self._chance(0.4):
            self._add("갑구", "신탁주의사항", None, [_CAUTION], deed.rank)

    def _release(self) -> None:
        assert self.trust is not None
        (rank, trust), self.trust = self.trust, None
        cause = self.random.choice(("신탁재산의 귀속", "신탁재산의처분"))
        self._sell(cause=cause if "귀속" in cause else "매매")
        self._under(f"{rank}번{self.random.choice(('', ' '))}신탁등기말소", [cause], [])
        trust.struck = True
        for caution in [row for row in self.rows["갑구"] if row.rank == f"{rank}-1"]:
            caution.struck = True
            self._add(
                "갑구", f"{caution.rank}번신탁주의사항등기말소", None, [f"{rank}번 신탁등기 말소로 인하여"]
            )

    def _complete(self) -> None:
        """A 가등기 with its 본등기."""
        name = self._stranger()
        if len(self.owners) == 1:
            self.deed = self._add(
                "갑구", "소유권이전청구권가등기", "매매예약", [f"가등기권자 {name} 810920-*******", HOME]
            )
            main = self._under("소유권이전", [self._today(), "매매"], [f"소유자 {name} 810920-*******", HOME])
            main.cells[1], self.owners = self._receipt(), {name: Fraction(1)}

    def _restrict(self) -> None:
        rank = self.deed.rank
        if self._chance(0.4):
            entry = self._add("갑구", "민간임대주택등기", "민간임대주택 등록", [_RENTAL], rank)
            entry.name = "민간임대주택"
        else:
            entry = self._add("갑구", "금지사항등기", None, [_PROHIBITION], rank)
            self._as_right(entry, "갑구", "금지사항")
            entry.name = "금지사항"
        entry.listed = "약정/금지사항/환매특약"

    def _rename(self) -> None:
        old, new, rank = self.random.choice(list(self.owners)), self._stranger(), self.deed.rank
        purpose, draw = f"{rank}번등기명의인표시변경", self.random.random()
        if draw < 0.4:
            self._add("갑구", purpose, "개명", [f"{old}의 성명(명칭) {new}"], rank)
            self.owners[new] = self.owners.pop(old)
        elif draw < 0.8:
            entry = self._add("갑구", purpose, None, [f"{old}의 주소 {HOME}"], rank)
            entry.cells[2] = [self._today(), "도로명주소"]
        else:
            self._add("갑구", f"{rank}번소유권경정", "신청착오", [f"거래가액 금{self._amount():,}원"], rank)

    def _encumber(self) -> None:
        section, name, kind, label, holder, cause = self.random.choice(_RIGHTS)
        amount, purpose = self._amount() if label else None, name
        if kind in ("가압류", "압류", "근저당권") and len(self.owners) > 1 and self._chance(0.5):
            share = f"{self.deed.rank}번{next(iter(self.owners))}지분"
            purpose = f"갑구{share}전부{name}" if section == "을구" else share + name
        details = [
            *([f"{label} 금{amount:,}원"] if label else []),
            *(["범 위 건물 전부"] if kind in ("전세권", "임차권") else []),
            *(["피보전권리 소유권이전등기청구권"] if kind == "가처분" else []),
            f"{holder} {'지분 2분의 1 ' * self._chance(0.1)}{self.random.choice(_LENDERS)} 194211-0003317",
            HOME,
            *(
                ["금지사항 매매, 증여, 전세권, 저당권, 임차권의 설정 기타일체의 처분행위 금지"]
                if kind == "가처분"
                else []
            ),
            *(["공동담보목록 제2015-88호"] if kind == "근저당권" and self._chance(0.2) else []),
        ]
        entry = self._add(section, purpose, cause, details)
        self._as_right(entry, section, kind, amount)
        entry.label, entry.name, entry.listed = label, name, name
        if section == "을구" and self._chance(0.6 if kind in ("전세권", "임차권") else 0.1):
            self._add(section, "", None, [f"{entry.rank}번 등기는 건물만에 관한 것임"], entry.rank)

    def _standing(self, section: str) -> list[Entry]:
        return [entry for entry in self.rows[section] if entry.name and not entry.struck]

    def _cancel(self) -> None:
        section = self.random.choice(("갑구", "을구"))
        if not (ended := [entry for entry in self._standing(section) if self._chance(0.5)]):
            return
        purpose = ", ".join(f"{e.rank}번{e.name}" for e in ended).removesuffix("등기") + "등기말소"
        unasked = section == "갑구" and self._chance(0.3)
        self._add(section, purpose, None if unasked else "해지", ["목적 달성으로 인하여"] if unasked else [])
        for row in self.rows[section]:
            row.struck |= any(f"{row.rank}-".startswith(f"{entry.rank}-") for entry in ended)

    def _change(self) -> None:
        if not (found := [e for e in self._standing("을구") if e.label in ("채권최고액", "전세금")]):
            return
        entry, amount, draw = self.random.choice(found), self._amount(), self.random.random()
        assert entry.right is not None
        kind = entry.right["kind"]
        on = f"{entry.rank}번{kind}"
        if draw < 0.15:
            holder = [f"{kind}자 {_LENDERS[2]} 194211-0003317", HOME]
            self._add("을구", f"{on}이전", "확정채권양도", holder, entry.rank).listed = f"{kind}이전"
        elif draw < 0.3:
            cause, details = ("법정갱신", []) if kind == "전세권" else ("계약인수", ["채무자 한새벽", HOME])
            self._add("을구", f"{on}변경", cause, details, entry.rank)
        else:
            # Without the consent of later holders it takes a rank of its own, and the old sum is not struck.
            own_rank = draw < 0.5
            for row in [] if own_rank else self.rows["을구"]:
                if row is entry or (row.cells[0][0] == f"{on}변경" and row.listed):
                    row.struck_details.add(0)
            details = [f"{entry.label} 금{amount:,}원"]
            change = self._add("을구", f"{on}변경", "변경계약", details, "" if own_rank else entry.rank)
            change.listed, entry.right["amount"] = f"{kind}변경", amount
            if own_rank:
                entry.name = ""

    def _pledge(self) -> None:
        """A pledge on a mortgage, handed on in part, and pledged again, each one level deeper."""
        found = [e for e in self._standing("을구") if e.label == "채권최고액" or "질권" in e.name]
        if found:
            entry = found[-1]
            name = "근저당권부채권질권" if entry.label else "질권일부이전"
            details = [f"채권최고액 금{self._amount():,}원", f"채권자 {_LENDERS[2]} 194211-0003317"]
            if entry.rank.count("-") < 3:
                pledge = self._add("을구", f"{entry.rank}번{name}", "설정계약", details, entry.rank)
                pledge.name, pledge.listed = name, "질권"


def _in_words(share: Fraction) -> str:
    return f"{share.denominator}분의 {share.numerator}"
