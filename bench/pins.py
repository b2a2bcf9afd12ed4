"""Do the pins resolve, from wheels, on each supported Python and platform? It needs `uv`.

It installs and runs nothing.
"""

import itertools
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHONS = ("3.11.2", "3.12", "3.13")
PLATFORMS = ("x86_64-manylinux_2_28", "x86_64-pc-windows-msvc", "aarch64-apple-darwin")
_PURE_SOURCE = ("kiwipiepy-model", "langdetect", "sgmllib3k")
"""These have no wheel, and need no compiler."""


def main() -> None:
    if not (uv := shutil.which("uv")):
        raise SystemExit("This needs uv: pip install uv")
    command = [
        uv,
        "pip",
        "compile",
        "-q",
        "pyproject.toml",
        "-c",
        "constraints.txt",
        "--python",
        sys.executable,
    ]
    command += ["--extra=postgres", "--only-binary=:all:", *(f"--no-binary={name}" for name in _PURE_SOURCE)]
    environment, failed = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}, False
    for python, platform in itertools.product(PYTHONS, PLATFORMS):
        target = [f"--python-version={python}", f"--python-platform={platform}"]
        done = subprocess.run([*command, *target], cwd=ROOT, env=environment, capture_output=True, text=True)
        print(f"Python {python} on {platform}: {done.stderr if done.returncode else 'resolves'}", flush=True)
        failed |= bool(done.returncode)
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
