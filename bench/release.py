"""Installs a wheel, and the last commit by its git URL, outside the checkout. Each must answer and serve."""

import json
import os
import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import httpx

ROOT = Path(__file__).resolve().parent.parent
ASKED = {
    "counsellor": "전세 계약 갱신은 언제까지 요구해야 하나요?",
    "analyst": "연도별 매출을 표로 보여줘",
    "support": "대화 기록은 어떻게 지우나요?",
}


def _try(folder: Path) -> None:
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("OPENAI_", "JIPSABU_"))
    }
    options = {
        "cwd": folder,
        "env": {**environment, "JIPSABU_HOME": str(folder / "home")},
        "encoding": "utf-8",
    }
    command = str(folder / "bin" / "jipsabu")
    for profile, question in ASKED.items():
        printed = subprocess.check_output(
            [command, "ask", question, "--profile", profile, "--json"], **options
        )
        assert json.loads(printed)["status"] == "answered", printed
    with subprocess.Popen([command, "serve", "--port", "0"], stdout=subprocess.PIPE, **options) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            page = httpx.get(url, trust_env=False, follow_redirects=True, timeout=30).text
            assert "무엇을 도와드릴까요?" in page
            for asset in re.findall(r'(?:href|src)="([^"]*/static/[^"]+)"', page):
                httpx.get(httpx.URL(url).join(asset), trust_env=False).raise_for_status()
        finally:
            server.terminate()


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(
            [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", scratch, ROOT], check=True
        )
        sources = {"wheel": next(Path(scratch).glob("*.whl")), "git URL": f"git+{ROOT.as_uri()}"}
        for name, source in sources.items():
            folder = Path(scratch, name.split()[0])
            venv.create(folder, with_pip=True)
            install = [
                folder / "bin" / "pip",
                "install",
                "-q",
                "--no-compile",
                "-c",
                ROOT / "constraints.txt",
                source,
            ]
            subprocess.run(install, check=True, cwd=folder)
            assert not list(folder.glob("lib/*/site-packages/torch"))
            _try(folder)
            print(
                f"{name}: installs without torch, answers in three profiles and serves the page", flush=True
            )


if __name__ == "__main__":
    main()
