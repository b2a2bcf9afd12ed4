"""Makes up registers with known contents, and prints them in varied geometry as PDFs or pasted text."""

import random
from dataclasses import dataclass, field
from datetime import date, timedelta
from fractions import Fraction

from core.evidence import Json

ADDRESS = "경상남도 창원시 성산구 달빛동 41-7 솔바람타운 제2층 제203호"
_PEOPLE = ("문해든", "배은솔", "남궁시내", "표하늬", "길도하", "옥가을", "석이든", "천보미")
_LENDERS = (
    "달빛신용협동조합",
    "주식회사솔바람상호저축은행",
    "한들캐피탈주식회사",
    "달빛제일농업협동조합중앙지점조합",
)
_HOME = "경상남도 김해시 물결로12번길 7, 3동 501호(물결동)"
_COURT = "달빛지방법원의"
_HEADINGS = ("순위번호", "등 기 목 적", "접 수", "등 기 원 인", "권리자 및 기타사항")
# Section, 등기목적, kind, the amount's label, the holder's label.
_RIGHTS = (
    *[("을구", "근저당권설정", "근저당권", "채권최고액", "근저당권자")] * 4,
    ("을구", "전세권설정", "전세권", "전세금", "전세권자"),
    ("을구", "주택임차권", "임차권", "임차보증금", "임차권자"),
    ("갑구", "가압류", "가압류", "청구금액", "채권자"),
    ("갑구", "압류", "압류", None, "권리자"),
    ("갑구", "가처분", "가처분", None, "채권자"),
    ("갑구", "강제경매개시결정", "경매개시결정", None, "채권자"),
    ("갑구", "소유권이전담보가등기", "가등기", None, "가등기권자"),
)


@dataclass
class Entry:
    rank: str
    cells: list[list[str]]
    struck: bool = False
    struck_details: set[int] = field(default_factory=set)
    right: Json | None = None
    label: str | None = None


class History:
    """A random run of sales, shares, rights, changes and cancellations."""

    def __init__(self, seed: int, steps: int = 10) -> None:
        self.random = random.Random(seed)
        self.day, self.number = date(2009, 1, 5), 100
        self.rows: dict[str, list[Entry]] = {"갑구": [], "을구": []}
        self.owners: dict[str, Fraction] = {}
        self._sell("소유권보존")
        for _ in range(steps):
            moves = (self._encumber,) * 4 + (
                self._cancel,
                self._cancel,
                self._change,
                self._sell,
                self._share,
            )
            self.random.choice(moves)()

    @property
    def truth(self) -> Json:
        rights = [entry for rows in self.rows.values() for entry in rows if entry.right]
        return {
            "owners": {name: f"{s.numerator}/{s.denominator}" for name, s in self.owners.items()},
            "live": [entry.right for entry in rights if not entry.struck],
        }

    def _add(
        self, section: str, purpose: str, cause: str, details: list[str], under: Entry | None = None
    ) -> Entry:
        self.day += timedelta(days=self.random.randint(0, 200))
        self.number += self.random.randint(1, 9000)
        rows, day = self.rows[section], f"{self.day.year}년{self.day.month}월{self.day.day}일"
        family = [i for i, row in enumerate(rows) if under and row.rank.partition("-")[0] == under.rank]
        rank = f"{under.rank}-{len(family)}" if under else str(1 + sum("-" not in row.rank for row in rows))
        entry = Entry(rank, [[purpose], [day, f"제{self.number}호"], [day, cause] if cause else [], details])
        rows.insert(family[-1] + 1 if under else len(rows), entry)
        return entry

    def _stranger(self) -> str:
        return self.random.choice([name for name in _PEOPLE if name not in self.owners] or _PEOPLE)

    def _amount(self) -> int:
        return self.random.choice((1, 1000, 100_000)) * self.random.randint(1, 999) + 5_000_000

    def _sell(self, purpose: str = "") -> None:
        name = self._stranger()
        purpose = purpose or ("소유권이전" if len(self.owners) == 1 else "공유자전원지분전부이전")
        self._add(
            "갑구", purpose, "" if "보존" in purpose else "매매", [f"소유자 {name} 770315-*******", _HOME]
        )
        self.owners = {name: Fraction(1)}

    def _share(self) -> None:
        giver, taker = self.random.choice(list(self.owners)), self._stranger()
        whole = len(self.owners) > 1 and self.random.random() < 0.5
        part = self.owners[giver] / (1 if whole else self.random.choice((2, 3)))
        purpose = (
            "소유권일부이전" if len(self.owners) == 1 else f"1번{giver}지분{'전부' if whole else '일부'}이전"
        )
        share = f"공유자 지분 {part.denominator}분의 {part.numerator}"
        self._add("갑구", purpose, "증여", [share, f"{taker} 810920-*******", _HOME])
        self.owners[giver] -= part
        self.owners[taker] = self.owners.get(taker, Fraction()) + part
        self.owners = {name: share for name, share in self.owners.items() if share}

    def _encumber(self) -> None:
        section, purpose, kind, label, holder = self.random.choice(_RIGHTS)
        amount = self._amount() if label else None
        if kind in ("가압류", "근저당권") and len(self.owners) > 1 and self.random.random() < 0.5:
            share = f"1번{next(iter(self.owners))}지분"
            purpose = f"갑구{share}전부{purpose}" if section == "을구" else share + purpose
        details = [
            *([f"{label} 금{amount:,}원"] if label else []),
            f"{holder} {self.random.choice(_LENDERS)} 194211-0003317",
            _HOME,
        ]
        entry = self._add(
            section, purpose, "설정계약" if "설정" in purpose else f"{_COURT} 결정(2020카단771)", details
        )
        entry.right = {
            "section": section,
            "rank": entry.rank,
            "kind": kind,
            "amount": amount,
            "date": str(self.day),
        }
        entry.label = label

    def _live(self, section: str) -> list[Entry]:
        return [entry for entry in self.rows[section] if entry.right and not entry.struck]

    def _cancel(self) -> None:
        section = self.random.choice(("갑구", "을구"))
        ended = [entry for entry in self._live(section) if self.random.random() < 0.6]
        if ended:
            names = [
                f"{e.rank}번{e.cells[0][0].rpartition('지분')[2].removeprefix('전부')}".removesuffix("등기")
                for e in ended
            ]
            names = [
                name + "등기" * name.endswith("담보가") if e is not ended[-1] else name
                for name, e in zip(names, ended, strict=True)
            ]
            self._add(section, ", ".join(names) + "등기말소", "해지", [])
            for row in self.rows[section]:
                row.struck |= row.rank.partition("-")[0] in [entry.rank for entry in ended]

    def _change(self) -> None:
        if not (mortgages := [entry for entry in self._live("을구") if entry.label == "채권최고액"]):
            return
        entry, amount = self.random.choice(mortgages), self._amount()
        assert entry.right is not None
        if self.random.random() < 0.3:
            pledge = [f"채권최고액 금{amount:,}원", f"채권자 {_LENDERS[2]} 194211-0003317"]
            self._add("을구", f"{entry.rank}번근저당권부채권질권", "설정계약", pledge, entry)
            return
        for row in self.rows["을구"]:
            if row is entry or row.cells[0][0] == f"{entry.rank}번근저당권변경":
                row.struck_details.add(0)
        self._add("을구", f"{entry.rank}번근저당권변경", "변경계약", [f"채권최고액 금{amount:,}원"], entry)
        entry.right["amount"] = amount


Printed = list[list[tuple[str, bool]]]
"""A row's cells, each as lines with their strike."""


class Printer:
    """Margins, column widths, type size, ruling and strike colour all vary with the seed."""

    def __init__(self, history: History, seed: int) -> None:
        pick = random.Random(seed)
        self.size = pick.choice((8, 9, 9.5, 10))
        self.edges = [pick.uniform(12, 45)]
        for width in (
            pick.uniform(44, 58),
            pick.uniform(78, 112),
            pick.uniform(88, 96),
            pick.uniform(88, 98),
        ):
            self.edges.append(self.edges[-1] + width)
        self.edges.append(pick.uniform(560, 584))
        self.pitch, self.per_page = self.size * pick.uniform(1.25, 1.5), pick.randint(22, 34)
        self.boxes, self.strike = pick.random() < 0.5, pick.choice(("1 0 0", "0 0 0"))
        self.rule_before_notes = pick.random() < 0.7
        self.pages: list[list[str | Printed]] = [[]]
        self._used = 0
        for line in ("등기사항전부증명서(말소사항 포함)", "- 집합건물 -", "고유번호 1942-2009-000417"):
            self._put(line)
        self._put(f"[집합건물] {ADDRESS}")
        self._put("【 표 제 부 】 ( 전유부분의 건물의 표시 )")
        self._put(
            self._wrap("1", [["2009년1월5일"], ["제2층 제203호"], ["다세대주택", "41.5㎡"], ["소유권대지권"]])
        )
        for section, about in (("갑구", "소유권에 관한 사항"), ("을구", "소유권 이외의 권리에 관한 사항")):
            self._put(f"【 {section[0]}   구 】 ( {about} )")
            self._put(
                [[(heading, False)] for heading in _HEADINGS] if history.rows[section] else "기록사항 없음"
            )
            for entry in history.rows[section]:
                self._put(self._wrap(entry.rank, entry.cells, entry))
        self._put("-- 이 하 여 백 --")

    def _width(self, text: str) -> float:
        return sum(self.size / (2 if c.isascii() else 1) for c in text)

    def _wrap(self, rank: str, cells: list[list[str]], entry: Entry | None = None) -> Printed:
        printed: Printed = []
        for column, paragraphs in enumerate([[rank], *cells]):
            printed.append([])
            for index, rest in enumerate(paragraphs):
                struck = bool(entry and (entry.struck or (column == 4 and index in entry.struck_details)))
                while rest:
                    room = self.edges[column + 1] - self.edges[column] - 5
                    fits = max(n for n in range(1, len(rest) + 1) if self._width(rest[:n]) <= room)
                    printed[-1].append((rest[:fits].strip(), struck))
                    rest = rest[fits:].strip()
        return printed

    def _put(self, item: str | Printed) -> None:
        if self._used >= self.per_page:
            self.pages.append([f"[집합건물] {ADDRESS}", [[(heading, False)] for heading in _HEADINGS]])
            self._used = 2
        room, height = self.per_page - self._used, 1 if isinstance(item, str) else max(map(len, item))
        self.pages[-1].append(item if isinstance(item, str) else [cell[:room] for cell in item])
        self._used += min(height, room)
        if not isinstance(item, str) and height > room:
            self._put([cell[room:] for cell in item])

    def _footer(self, number: int) -> list[str]:
        return ["열람일시 : 2026년12월21일 09시15분40초", f"{number}/{len(self.pages)}"]

    def paste(self, *, by_cell: bool, without: int = 0) -> str:
        lines: list[str] = []
        for number, page in enumerate(self.pages, 1):
            for item in [*page, *self._footer(number)] if number != without else []:
                if isinstance(item, str):
                    lines.append(item)
                elif by_cell:
                    lines.append(" ".join("\n".join(text for text, _ in cell) for cell in item if cell))
                else:
                    lines += [
                        " ".join(cell[i][0] for cell in item if cell[i:]) for i in range(max(map(len, item)))
                    ]
        return "\n".join(lines)

    def pdf(self, *, without: int = 0) -> bytes:
        streams = [self._draw(page, n) for n, page in enumerate(self.pages, 1) if n != without]
        kids = " ".join(f"{4 + 2 * i} 0 R" for i in range(len(streams)))
        font = "/BaseFont/HYSMyeongJo-Medium"
        objects = [
            "<</Type/Catalog/Pages 2 0 R>>",
            f"<</Type/Pages/Count {len(streams)}/Kids[{kids}]>>",
            f"<</Type/Font/Subtype/Type0{font}/Encoding/UniKS-UCS2-H"
            f"/DescendantFonts[<</Type/Font/Subtype/CIDFontType0{font}"
            "/CIDSystemInfo<</Registry(Adobe)/Ordering(Korea1)/Supplement 1>>/DW 1000/W[1 95 500]"
            "/FontDescriptor<</Type/FontDescriptor/FontName/HYSMyeongJo-Medium/Flags 6"
            "/FontBBox[0 -148 1001 880]/Ascent 880/Descent -120>>>>]>>",
        ]
        for stream in streams:
            objects.append(
                f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]"
                f"/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R>>"
            )
            objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
        body, index = "%PDF-1.4\n", "0000000000 65535 f \n"
        for number, content in enumerate(objects, 1):
            index += f"{len(body):010} 00000 n \n"
            body += f"{number} 0 obj\n{content}\nendobj\n"
        size = len(objects) + 1
        trailer = f"trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF"
        return f"{body}xref\n0 {size}\n{index}{trailer}".encode()

    def _draw(self, page: list[str | Printed], number: int) -> str:
        def text(words: str, x: float, y: float, size: float = self.size) -> str:
            return f"BT /F {size} Tf {x:.1f} {y:.1f} Td <{words.encode('utf-16-be').hex()}> Tj ET"

        def rule(x0: float, y0: float, x1: float, y1: float) -> str:
            if self.boxes:
                return f"{x0:.1f} {y0:.1f} {x1 - x0 + 0.6:.1f} {y1 - y0 + 0.6:.1f} re f"
            return f"{x0:.1f} {y0:.1f} m {x1:.1f} {y1:.1f} l S"

        y, left, right = 810.0, self.edges[0], self.edges[-1]
        drawn = ["0.6 w 0.84 g", text("열 람 용", 200, 520, 52), "0 g"]
        for position, item in enumerate(page):
            if isinstance(item, str):
                drawn.append(text(item, left + 4, y - self.pitch - 2))
                y -= self.pitch + 9
                continue
            bottom = y - self.pitch * max(map(len, item)) - 7
            if self.rule_before_notes or not (item[0] and "-" in item[0][0][0]):
                drawn.append(rule(left, y, right, y))
            if position == len(page) - 1 or isinstance(page[position + 1], str):
                drawn.append(rule(left, bottom, right, bottom))
            drawn += [rule(x, bottom, x, y) for x in self.edges]
            for x, cell in zip(self.edges, item, strict=False):
                for row, (words, struck) in enumerate(cell, 1):
                    base = y - self.pitch * row
                    drawn.append(text(words, x + 3, base))
                    if struck:
                        middle = base + self.size * 0.35
                        drawn.append(
                            f"q {self.strike} RG {x + 3:.1f} {middle:.1f} m "
                            f"{x + 3 + self._width(words):.1f} {middle:.1f} l S Q"
                        )
            y = bottom
        issued, page_number = self._footer(number)
        return "\n".join([*drawn, text(issued, left, 40), text(page_number, 290, 24)])
