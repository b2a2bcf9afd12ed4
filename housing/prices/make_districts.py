"""Writes districts.tsv from the 법정동 code table: `python -m housing.prices.make_districts FILE`."""

import sys
from pathlib import Path

from core.files import read_text
from core.wordlists import beside
from korean.places import find_region

HERE = Path(__file__).parent


def table(source: str) -> str:
    changes = beside(__file__, "district_changes")
    labels: dict[str, str] = {}
    for line in source.splitlines()[1:]:
        code, name, state = (cell.strip() for cell in line.split("\t"))
        if state == "존재" and code.endswith("00000") and code[2:5] != "000":
            province, *rest = name.split()
            region = find_region(province)
            assert region is not None, province
            labels[code[:5]] = " ".join([region.province, *rest])
    labels |= changes["added"]
    for code, label in changes["renumbered"].items():
        labels = {old: name for old, name in labels.items() if name != label} | {code: label}
    successors: dict[str, list[str]] = changes["divided"]
    # The API knows a city that has 구 only by those.
    cities = {label.rpartition(" ")[0] for label in labels.values()}
    rows = [
        "\t".join([code, label, *successors.get(code, [])])
        for code, label in sorted(labels.items())
        if code in successors or label not in cities
    ]
    return "\n".join(rows) + "\n"


if __name__ == "__main__":
    (HERE / "districts.tsv").write_text(table(read_text(Path(sys.argv[1]))), "utf-8")
