"""Prints a made-up register in varied geometry, as a PDF or as pasted text."""

import random

from bench.synthetic_registers import HOME, Entry, History

ADDRESS = "경상남도 창원시 성산구 달빛동 41-7 솔바람타운 제2층 제203호"
_HEADINGS = ("순위번호", "등 기 목 적", "접 수", "등 기 원 인", "권리자 및 기타사항")
_SUMMARY_HEADINGS = ("순위번호", "등기목적", "접수정보", "주요등기사항", "대상소유자")

Printed = list[list[tuple[str, bool]]]
"""A row's cells, each as lines with their strike."""


class Printer:
    """Margins, column widths, type size, wrapping, ruling, footer and summary all vary with the seed."""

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
        self.wrap_words, self.issued = pick.random() < 0.5, pick.random() < 0.3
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
                former = history.carried_over and section == "갑구" and entry.rank == "1"
                self._put(self._wrap(entry.rank, entry.cells, entry, former="(전 3)" * former))
        self._put("-- 이 하 여 백 --")
        self.numbered = len(self.pages)
        if pick.random() < 0.5:
            self._summarise(history)

    def _summarise(self, history: History) -> None:
        self.pages.append([])
        self._used = 0
        for line in ("주요 등기사항 요약 (참고용)", f"[집합건물] {ADDRESS}", "1. 소유지분현황 ( 갑구 )"):
            self._put(line)
        for name, share in history.owners.items():
            role = "수탁자" if history.trust else "소유자" if share == 1 else "공유자"
            held = "단독소유" if share == 1 else f"{share.denominator}분의 {share.numerator}"
            self._put(f"{name} ({role}) 770315-******* {held} {HOME[:8]} {history.deed.rank}")
        for section, title in (
            ("갑구", "2. 소유지분을 제외한 소유권에 관한 사항 ( 갑구 )"),
            ("을구", "3. (근)저당권 및 전세권 등 ( 을구 )"),
        ):
            listed = [entry for entry in history.rows[section] if entry.listed and not entry.struck]
            self._put(title)
            self._put([[(heading, False)] for heading in _SUMMARY_HEADINGS] if listed else "- 기록사항 없음")
            for entry in listed:
                _, receipt, _, details = entry.cells
                self._put(
                    self._wrap(
                        entry.rank,
                        [[entry.listed], receipt, details[:1], [*history.owners][:1]],
                        summary=True,
                    )
                )
        self._put("[ 참 고 사 항 ]")

    def _width(self, text: str) -> float:
        return sum(self.size / (2 if c.isascii() else 1) for c in text)

    def _columns(self, *, summary: bool) -> list[float]:
        """A summary's wide column is its fourth."""
        return [*self.edges[:4], self.edges[5] - 60, self.edges[5]] if summary else self.edges

    def _wrap(
        self,
        rank: str,
        cells: list[list[str]],
        entry: Entry | None = None,
        *,
        former: str = "",
        summary: bool = False,
    ) -> Printed:
        printed: Printed = []
        edges = self._columns(summary=summary)
        for column, paragraphs in enumerate([[rank, former], *cells]):
            printed.append([])
            for index, rest in enumerate(paragraphs):
                struck = bool(entry and (entry.struck or (column == 4 and index in entry.struck_details)))
                while rest:
                    room = edges[column + 1] - edges[column] - 5
                    fits = max(n for n in range(1, len(rest) + 1) if self._width(rest[:n]) <= room)
                    if self.wrap_words and fits < len(rest) and " " in rest[: fits + 1]:
                        fits = rest.rindex(" ", 0, fits + 1)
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
        if number > self.numbered:
            return [
                "출력일시 : 2026년12월21일 09시15분40초",
                f"{number - self.numbered}/{len(self.pages) - self.numbered}",
            ]
        if self.issued:
            return [
                "[인터넷 발급] 문서 하단의 바코드로 확인할 수 있습니다.",
                f"발행번호 19420 {number}/{self.numbered} 발행일 2026/12/21",
            ]
        return ["열람일시 : 2026년12월21일 09시15분40초", f"{number}/{self.numbered}"]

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

    def pdf(self, *, without: int = 0, pictured: bool = False) -> bytes:
        """`pictured` draws the rules as images, as some printer drivers do."""
        streams = [
            self._draw(page, n, pictured=pictured) for n, page in enumerate(self.pages, 1) if n != without
        ]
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

    def _draw(self, page: list[str | Printed], number: int, *, pictured: bool) -> str:
        def text(words: str, x: float, y: float, size: float = self.size) -> str:
            return f"BT /F {size} Tf {x:.1f} {y:.1f} Td <{words.encode('utf-16-be').hex()}> Tj ET"

        def rule(x0: float, y0: float, x1: float, y1: float) -> str:
            if pictured:
                place = f"{x1 - x0 + 0.6:.1f} 0 0 {y1 - y0 + 0.6:.1f} {x0:.1f} {y0:.1f}"
                return f"q {place} cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 00> EI Q"
            if self.boxes:
                return f"{x0:.1f} {y0:.1f} {x1 - x0 + 0.6:.1f} {y1 - y0 + 0.6:.1f} re f"
            return f"{x0:.1f} {y0:.1f} m {x1:.1f} {y1:.1f} l S"

        edges = self._columns(summary=number > self.numbered)
        y, left, right = 810.0, self.edges[0], self.edges[-1]
        drawn = ["0.6 w 0.84 g", text("열 람 용", 200, 520, 52), "0 g"]
        for position, item in enumerate(page):
            if isinstance(item, str):
                drawn.append(text(item, left + 4, y - self.pitch - 2))
                y -= self.pitch + 9
                continue
            bottom = y - self.pitch * max(map(len, item)) - 7
            if self.rule_before_notes or (item[0] and "-" not in item[0][0][0]):
                drawn.append(rule(left if item[0] else edges[1], y, right, y))
            if position == len(page) - 1 or isinstance(page[position + 1], str):
                drawn.append(rule(left, bottom, right, bottom))
            drawn += [rule(x, bottom, x, y) for x in edges]
            for x, cell in zip(edges, item, strict=False):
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
        return "\n".join([*drawn, text(issued, left, 40), text(page_number, 200, 24)])
