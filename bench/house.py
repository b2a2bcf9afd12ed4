"""Accuracy of the register reader on made-up registers, and of the clause rules on labelled 특약.

`python -m bench.house [COUNT [FIRST_SEED [SCANS]]]` reads each register in one of the four text forms,
each paste again with a part missing, and the first few by OCR as well. "Wrong and complete" must be zero.
"""

import io
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from PIL import ImageFilter

from bench.register_printer import Printer
from bench.synthetic_registers import History
from core.evidence import Json
from housing.files.reading import Facts, read_file, read_pasted
from housing.lease.clauses import judge
from housing.register.model import Register
from ingest.readers.pdf import render_page

CLAUSES = Path(__file__).with_name("data") / "clauses.tsv"
FORMS = ("PDF", "paste by line", "paste by cell", "PDF with pictured rules")


def as_truth(register: Register) -> Json:
    fields = {"section", "rank", "kind", "amount", "date"}
    return {
        "owners": {owner.name: owner.share for owner in register.owners},
        "live": [right.model_dump(mode="json", include=fields) for right in register.live],
    }


def labelled_clauses() -> list[list[str]]:
    """Rows of set, verdict and text."""
    lines = CLAUSES.read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]


def without_text(printer: Printer, seed: int, *, scanned: bool) -> bytes:
    """Printed to a PDF with no text layer, or scanned: at 200 dpi, skewed, blurred and compressed."""
    tilt, pdf = random.Random(seed).uniform(-2, 2), printer.pdf()
    pages = [render_page(pdf, index).resize((2480, 3508)) for index in range(len(printer.pages))]
    if scanned:
        blur = ImageFilter.GaussianBlur(0.8)
        pages = [page.rotate(tilt, fillcolor=255).filter(blur).resize((1654, 2339)) for page in pages]
    options = {"resolution": 200} if scanned else {"resolution": 300, "quality": 95}
    pages[0].save(file := io.BytesIO(), "PDF", save_all=True, append_images=pages[1:], **options)
    return file.getvalue()


def read_as(form: str, printer: Printer) -> Facts:
    if form.startswith("PDF"):
        return read_file("a.pdf", printer.pdf(pictured=form != "PDF"))[1]
    return read_pasted(printer.paste(by_cell=form.endswith("cell")))


def _readings(printer: Printer, seed: int, *, by_ocr: bool) -> Iterator[tuple[str, Facts]]:
    pick, form = random.Random(seed), FORMS[seed % len(FORMS)]
    yield form, read_as(form, printer)
    if form.startswith("paste"):
        lines = printer.paste(by_cell=form.endswith("cell")).split("\n")
        cut = pick.randrange(len(lines))
        yield "paste cut short", read_pasted("\n".join(lines[:cut]))
        yield "paste without a line", read_pasted("\n".join(lines[:cut] + lines[cut + 1 :]))
    if by_ocr:
        scanned = bool(seed % 2)
        yield (
            "scan" if scanned else "printed to PDF",
            read_file("a.pdf", without_text(printer, seed, scanned=scanned))[1],
        )


def main(count: int = 40, first: int = 6000, scans: int = 4) -> None:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for seed in range(first, first + count):
        history = History(seed)
        for form, facts in _readings(Printer(history, seed), seed, by_ocr=seed - first < scans):
            found = as_truth(facts.registers[0]) if facts.registers else {}
            right, complete = found == history.truth, facts.read == "complete"
            tallies[form].update(files=1, right=right, complete=complete)
            tallies[form]["wrong and complete"] += complete and not right
            if form in FORMS and not (right and complete):
                print(f"seed {seed}, {form}: {facts.read}, {'right' if right else 'wrong'}")
    for form, tally in tallies.items():
        print(f"{form:24}", ", ".join(f"{name} {number:d}" for name, number in tally.items()))

    verdicts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for group, label, text in labelled_clauses():
        verdicts[group, label][judge(text).verdict] += 1
    for (group, label), tally in sorted(verdicts.items()):
        print(f"clauses {group} {label:13}", dict(tally))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:4]))
