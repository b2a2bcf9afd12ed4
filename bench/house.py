"""Accuracy of the register reader on made-up registers, and of the clause rules on labelled 특약.

`python -m bench.house [COUNT]`. "Wrong and complete" is the figure that must be zero.
"""

import io
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from PIL import ImageFilter

from bench.synthetic_registers import History, Printer
from core.evidence import Json
from housing.files.reading import Facts, read_file, read_pasted
from housing.lease.clauses import judge
from housing.register.model import Register
from ingest.readers.pdf import render_page

CLAUSES = Path(__file__).with_name("data") / "clauses.tsv"
SCANS = 8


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


def scanned(printer: Printer, seed: int) -> bytes:
    """At 200 dpi, skewed, blurred and compressed."""
    tilt, pdf = random.Random(seed).uniform(-2, 2), printer.pdf()
    pages = [
        render_page(pdf, index)
        .rotate(tilt, fillcolor=255)
        .filter(ImageFilter.GaussianBlur(0.8))
        .resize((1654, 2339))
        for index in range(len(printer.pages))
    ]
    pages[0].save(file := io.BytesIO(), "PDF", save_all=True, append_images=pages[1:], resolution=200)
    return file.getvalue()


def _readings(printer: Printer, seed: int) -> Iterator[tuple[str, Facts]]:
    pick = random.Random(seed)
    yield "PDF", read_file("a.pdf", printer.pdf())[1]
    if len(printer.pages) > 1:
        yield (
            "PDF without a page",
            read_file("a.pdf", printer.pdf(without=pick.randint(1, len(printer.pages))))[1],
        )
    for name, by_cell in (("paste by line", False), ("paste by cell", True)):
        lines = printer.paste(by_cell=by_cell).split("\n")
        yield name, read_pasted("\n".join(lines))
        for _ in range(5):
            cut = pick.randrange(len(lines))
            yield "paste cut short", read_pasted("\n".join(lines[:cut]))
            yield "paste without a line", read_pasted("\n".join(lines[:cut] + lines[cut + 1 :]))
    if seed % 1000 < SCANS:
        yield "scan", read_file("a.pdf", scanned(printer, seed))[1]


def main(count: int = 50, first: int = 6000) -> None:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for seed in range(first, first + count):
        history = History(seed)
        for form, facts in _readings(Printer(history, seed), seed):
            found = as_truth(facts.registers[0]) if facts.registers else {}
            right, complete = found == history.truth, facts.read == "complete"
            tallies[form].update(files=1, right=right, complete=complete)
            tallies[form]["wrong and complete"] += complete and not right
    for form, tally in tallies.items():
        print(f"{form:22}", ", ".join(f"{name} {number:d}" for name, number in tally.items()))

    verdicts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for group, label, text in labelled_clauses():
        verdicts[group, label][judge(text).verdict] += 1
    for (group, label), tally in sorted(verdicts.items()):
        print(f"clauses {group} {label:13}", dict(tally))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:3]))
