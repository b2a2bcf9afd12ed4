"""Reads a file once: its text, and its facts if it is a paper of a house check."""

import io
import logging
import re
from collections.abc import Callable, Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, Field

from core.errors import InputError
from core.privacy import mask
from housing.lease.model import Lease
from housing.lease.reader import looks_like_lease, read_lease
from housing.lease.text import respelled
from housing.records.model import Kind, Record
from housing.records.reader import named_record, read_record
from housing.register.fields import squeeze
from housing.register.model import Cell, Line, Read, Register
from housing.register.paste import in_cells
from housing.register.reader import read_copies
from housing.register.sheet import looks_like_register
from ingest import readers
from ingest.readers import Budget, limits
from ingest.readers.archives import holds_pictures

if TYPE_CHECKING:
    from PIL import Image

log = logging.getLogger("jipsabu.house")

MAX_REGISTER_PAGES = 40
MAX_TEXT_CHARS = 200_000
"""No register or lease is longer, so a longer text is kept as a plain document."""
NOT_RECOGNISED = (
    "올려 주신 내용을 등기부나 임대차계약서로 읽지 못해, 근저당 같은 권리가 있는지 판단할 수 없습니다. "
    "인터넷등기소에서 받은 PDF나, 쪽 전체가 반듯하고 선명하게 나온 사진으로 다시 올려 주세요."
)


class Facts(BaseModel):
    kind: Literal["register", "lease", "unknown"] | Kind = "unknown"
    registers: list[Register] = []
    lease: Lease | None = None
    record: Record | None = None
    scanned: list[int] = Field(default=[], exclude=True)
    """The pages that were read by OCR."""
    lines: list[Line] = []
    """Of a part of a register, so that pages photographed one by one can be put together."""

    @property
    def read(self) -> Read:
        if self.lease:
            return self.lease.read
        if self.record:
            return self.record.read
        # A second certificate in the file holds rights that the first one's fields do not show.
        if len(self.registers) > 1:
            return "needs_confirmation"
        return self.registers[0].read if self.registers else "unreadable"


def read_file(name: str, data: bytes) -> tuple[list[str], Facts]:
    """The masked text of each page, and the facts. Raises InputError for a file that cannot be opened."""
    budget = Budget()
    picture: Callable[[int], Image.Image] | None = None
    layer: list[tuple[str, str]] = []
    if data[:1024].lstrip().startswith(b"%PDF-"):
        from ingest.readers import pdf

        layer = pdf.text_layer(data, budget)
        picture = lambda index: pdf.render_page(data, index)  # noqa: E731
    elif readers.IMAGE_SIGNATURE.match(data) or holds_pictures(data):
        from ingest.readers import images

        frames = list(images.open_pages(data))
        layer, picture = [("", "picture")] * len(frames), frames.__getitem__

    if picture and layer and (lines := _register_lines(data, layer, picture, budget)):
        return _page_texts(lines, len(layer)), _register_facts(lines)
    pages = readers.read_bytes(name, data, budget)
    text, ocr = "\n".join(page.text for page in pages), any(page.ocr for page in pages)
    if (
        ocr
        and picture
        and re.search("등기사항|순위번호|채권최고액", squeeze(text[:3000]))
        and not looks_like_lease(text)
    ):
        for angle in (270, 90, 180):
            if lines := _register_lines(data, layer, picture, budget, angle):
                return _page_texts(lines, len(layer)), _register_facts(lines)
    facts = read_pasted(text, ocr=ocr)
    if ocr and facts.kind == "unknown" and (record := named_record(PurePath(name).stem)):
        facts = Facts(kind=record.kind, record=record)
    facts.scanned = [page.number for page in pages if page.ocr]
    if facts.lease and any(page.unread for page in pages):
        facts.lease.doubts.append("글자를 읽지 못한 쪽이 있습니다.")
        facts.lease.read = "needs_confirmation"
    return [mask(page.text) for page in pages], facts


def read_pasted(text: str, *, ocr: bool = False) -> Facts:
    if len(text) > MAX_TEXT_CHARS:
        return Facts()
    if looks_like_lease(worded := respelled(text) if ocr else text):
        return Facts(kind="lease", lease=read_lease(mask(worded), ocr=ocr))
    if not looks_like_register(text):
        record = read_record(mask(text), ocr=ocr)
        return Facts(kind=record.kind, record=record) if record else Facts()
    return _register_facts([Line(cells=[Cell.of(line)], ocr=ocr) for line in text.splitlines()])


def _register_facts(lines: Sequence[Line]) -> Facts:
    registers = sorted(read_copies(in_cells(lines)), key=lambda register: register.category == "토지")
    partial = len(registers) == 1 and not registers[0].whole
    scanned = sorted({line.page for line in lines if line.ocr})
    return Facts(kind="register", registers=registers, lines=list(lines) if partial else [], scanned=scanned)


def _register_lines(
    data: bytes,
    layer: Sequence[tuple[str, str]],
    picture: Callable[[int], "Image.Image"],
    budget: Budget,
    angle: int = 0,
) -> list[Line]:
    """The lines of every page if the file opens as a register does, else nothing."""

    def scan(index: int) -> list[Line]:
        from housing.files.scan import scan_lines

        seconds = min(budget.left(), limits.OCR_PAGE_SECONDS)
        return scan_lines(picture(index).rotate(angle, expand=True), index + 1, seconds)

    first = [] if layer[0][1] == "text" else scan(0)
    opening = "\n".join(
        [*(line.text for line in first), *(text for text, state in layer[:2] if state == "text")]
    )
    if not looks_like_register(opening) or looks_like_lease(opening):
        return []
    if len(layer) > MAX_REGISTER_PAGES:
        raise InputError(
            f"등기부는 {MAX_REGISTER_PAGES}쪽까지 읽을 수 있습니다. '현재 유효사항'으로 열람해 올려 주세요."
        )
    limits.check_scanned_pages(sum(state != "text" for _, state in layer), budget.ocr_pages)
    typed = _typed_pages(data, [index for index, (_, state) in enumerate(layer) if state == "text"], budget)
    return [
        line
        for index, (_, state) in enumerate(layer)
        for line in (typed[index] if state == "text" else scan(index) if index else first)
    ]


def _typed_pages(data: bytes, indexes: Sequence[int], budget: Budget) -> dict[int, list[Line]]:
    if not indexes:
        return {}
    import pdfplumber

    from housing.register.pdf import page_lines

    found = {}
    try:
        with pdfplumber.open(io.BytesIO(data)) as document:
            for index in indexes:
                budget.left()
                found[index] = page_lines(document.pages[index])
                document.pages[index].close()
    except InputError:
        raise
    except Exception as error:  # pdfminer fails on a damaged file in every way that there is.
        log.warning("unreadable_register", extra={"cause": type(error).__name__})
        raise limits.damaged() from error
    return found


def _page_texts(lines: Sequence[Line], count: int) -> list[str]:
    """Struck text is marked, so that a search of the attachment cannot pass it off as in force."""

    def shown(line: Line) -> str:
        cells = [
            " ".join(cell.kept.split())
            + (" (실선으로 지운 부분 생략)" if squeeze(cell.kept) != squeeze(cell.text) else "")
            for cell in line.cells
        ]
        return " | ".join(cells)

    return [mask("\n".join(shown(line) for line in lines if line.page == n)) for n in range(1, count + 1)]
