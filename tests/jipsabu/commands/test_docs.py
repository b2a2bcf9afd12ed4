import re

import pytest

from jipsabu.cli import cli
from tests.needs import ROOT

PAGES = [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]


def test_the_python_example_runs(capsys):
    example = "".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/usage.md").read_text("utf-8"), re.S))
    exec(example, {})
    assert "핵심 요약" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_commands_and_benches_exist(page):
    text = page.read_text("utf-8")
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert not [link for link in links if not (page.parent / link).exists()]
    assert set(re.findall(r"(?m)(?:^|`|bin/)jipsabu ([a-z]+)", text)) <= set(cli.list_commands(None))
    assert not [
        name for name in re.findall(r"-m bench\.(\w+)", text) if not (ROOT / f"bench/{name}.py").exists()
    ]


def test_every_command_and_page_is_listed():
    usage, readme = ((ROOT / name).read_text("utf-8") for name in ("docs/usage.md", "README.md"))
    assert not [name for name in cli.list_commands(None) if f"`{name}" not in usage]
    assert not [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme]
