"""Writes the manifest: `python -m ingest.make_law_manifest FOLDER...`.

The folders are checkouts of the statute and precedent mirrors. The manifest's digests stand for the text
that the guides were checked against, so this names the guides to read again before it is committed.
"""

import json
import re
import sys
from datetime import date
from pathlib import Path

from core.evidence import Json
from core.settings import Settings
from ingest.guides.library import shelf
from ingest.laws import manifest
from ingest.laws.citations import find_case_numbers
from ingest.laws.folders import read_folder
from ingest.laws.store import in_force
from ingest.laws.texts import Ruling, Statute


def build(folders: list[Path], day: date) -> Json:
    versions: dict[str, dict[str, Statute]] = {}
    paths: dict[str, str] = {}
    cases: dict[str, list[str]] = {}
    for folder in folders:
        for path, text in read_folder(folder, lambda _: None).texts:
            if isinstance(text, Ruling):
                cases |= {
                    number: [text.body, text.decided, text.url] for number in find_case_numbers(text.number)
                }
                continue
            versions.setdefault(text.name, {})[text.effective] = text
            if path.parent.parent.name == "kr":
                paths[text.name] = "/".join(path.parts[-3:])
    laws = {}
    for name in sorted(paths):
        statute = versions[name][in_force(versions[name], day)]
        articles = {a.label: ["삭제" if a.repealed else a.title, a.digest] for a in statute.articles}
        laws[name] = {"path": paths[name], "effective": statute.effective, "articles": articles}
    return {"laws": laws, "cases": dict(sorted(cases.items()))}


def main(folders: list[str]) -> None:
    settings = Settings.load()
    new = build([Path(folder) for folder in folders], settings.now().date())
    if not new["laws"]:
        sys.exit(__doc__)
    for guide in shelf(settings).values():
        for law, label in guide.articles:
            old = manifest.laws()[law]["articles"].get(label) if law in manifest.laws() else None
            if old != new["laws"].get(law, {}).get("articles", {}).get(label):
                print(f"Check the guide {guide.id}: {law} {label} has changed.")
    compact = json.dumps(new, ensure_ascii=False, separators=(",", ":"))
    one_row_a_line = re.sub(r'("\],|"\]\}\},?|"articles":\{)', "\\1\n", compact)
    manifest.PATH.write_text(one_row_a_line + "\n", "utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
