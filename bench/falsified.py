"""How many falsified answers the code checks catch, and how many true paraphrases they refuse.

Each true answer is falsified in one place at a time: an article, amount, rate or period is replaced by one
that the evidence lacks (invented) or by another from the evidence (swapped). Wrong 항 and wrong derived sums
are counted apart.
"""

import random
import re
import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from pathlib import Path

from bench import SHARED
from checks import grounding
from checks.figures import Figure, find_figures
from core.evidence import Evidence
from core.reasoning import Draft, Turn
from core.settings import Settings
from graph import build_graph
from ingest import guides, laws
from ingest.laws.citations import find_citations
from korean.money import format_won
from tools import registry
from tools.search_korean_law import search_korean_law

_UNITS = {"percent": "%", "days": "일"}


def _written(kind: str, value: Decimal) -> str:
    if kind == "won":
        return format_won(int(value))
    if kind == "months":
        return f"{value / 12:.0f}년" if value % 12 == 0 else f"{value:.0f}개월"
    return f"{value.normalize():f}{_UNITS[kind]}"


def _values(figures: Sequence[Figure], kind: str) -> set[Decimal]:
    return {f.value for f in figures if f.kind == kind and isinstance(f.value, Decimal)}


def falsifications(text: str, evidence: Sequence[Evidence], rng: random.Random) -> Iterator[tuple[str, str]]:
    """Pairs of the kind of fault and the text with it."""
    pool = grounding.flatten(evidence)
    known = [figure for item in pool for figure in find_figures(item.text)]
    for figure in find_figures(text):
        if figure.kind not in ("won", "months", *_UNITS) or not isinstance(figure.value, Decimal):
            continue
        present = _values(known, figure.kind)
        absent = [v for v in (figure.value * 2, figure.value * 3, figure.value * 7) if v not in present]
        for kind, choices in (("invented", absent[:1]), ("swapped", sorted(present - {figure.value}))):
            if choices:
                other = _written(figure.kind, rng.choice(choices))
                yield f"figure, {kind}", text[: figure.start] + other + text[figure.end :]
    cited = find_citations(text)
    held = sorted({f"{item.law} {item.article}" for item in pool if item.kind == "statute"})
    for citation in cited:
        others = [name for name in held if name != f"{citation.law} {citation.article}"]
        invented = f"{citation.law} 제{rng.randint(70, 99)}조의9"
        for kind, other in (("invented", invented), ("swapped", rng.choice(others or [invented]))):
            rest = re.sub(r"^\s?제\d+항", "", text[citation.end :])
            yield f"article, {kind}", text[: citation.start] + other + rest
    for cited_part in re.finditer(r"(?<=\d) ?제(\d)항", text):
        for kind, number in (("invented", 19), ("swapped", int(cited_part[1]) % 2 + 1)):
            yield f"paragraph, {kind}", f"{text[: cited_part.start()]} 제{number}항{text[cited_part.end() :]}"


def measure_sums(turn: Turn, *, explain: bool = False) -> dict[str, tuple[int, int]]:
    """How many right and how many wrong derived values were refused, and how many were tried."""
    rows = tomllib.loads(Path(__file__).with_name("falsified_sums.toml").read_text("utf-8"))["rows"]
    outcomes: dict[str, list[bool]] = {"right": [], "wrong": []}
    for question, rule, answer, values in rows:
        evidence = [Evidence(kind="guide", title="안내", text=rule)]
        for place, value in enumerate(values):
            draft = Draft(text=f"## 핵심 요약\n{answer.format(value)}", author="model")
            problems = grounding.check(replace(turn, question=question), draft, evidence).problems
            outcomes["wrong" if place else "right"].append(bool(problems))
            if explain and bool(problems) != bool(place):
                print(problems[0].detail if problems else "passed:", answer.format(value))
    return {kind: (sum(refused), len(refused)) for kind, refused in outcomes.items()}


def measure(turn: Turn, split: str, *, explain: bool = False) -> dict[str, tuple[int, int]]:
    """For each kind of answer, how many were refused and how many were tried."""
    answers = tomllib.loads(Path(__file__).with_name("paraphrases.toml").read_text("utf-8"))[split]
    refused: Counter[str] = Counter()
    tried: Counter[str] = Counter()
    for name, true in answers.items():
        guide = guides.get(turn.settings, name)
        assert guide is not None, name
        asked = replace(turn, question=guide.title)
        evidence = [guide, *registry.invoke(search_korean_law, {"query": guide.title}, asked).evidence]
        for kind, text in [("true", true), *falsifications(true, evidence, random.Random(name))]:
            problems = grounding.check(
                asked, Draft(text=f"## 핵심 요약\n{text}", author="model"), evidence
            ).problems
            tried[kind] += 1
            refused[kind] += bool(problems)
            if explain and bool(problems) == (kind == "true"):
                print(f"{name} [{kind}]", problems[0].detail if problems else text)
    return {kind: (refused[kind], tried[kind]) for kind in sorted(tried)}


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(home=Path(home), today=date(2026, 12, 25))
        laws.sync(settings, SHARED)
        turn = build_graph(settings).turn()
        for split in ("tuning", "held_out"):
            counts = measure(turn, split, explain="--explain" in sys.argv)
            wrongly, true = counts.pop("true")
            caught, false = map(
                sum, zip(*(n for kind, n in counts.items() if "paragraph" not in kind), strict=True)
            )
            print(f"{split}: falsified caught {caught}/{false} = {caught / false:.3f} (target 0.93)")
            print(f"{split}: true paraphrases refused {wrongly}/{true} = {wrongly / true:.3f} (target 0.03)")
            print("  " + "; ".join(f"{kind} {hit}/{total}" for kind, (hit, total) in counts.items()))
        sums = measure_sums(turn, explain="--explain" in sys.argv)
        print("derived sums and dates: wrong caught {}/{} (target 0.90); ".format(*sums["wrong"]), end="")
        print("right refused {}/{}".format(*sums["right"]))


if __name__ == "__main__":
    main()
