"""`python -m bench [NAME…]` prints the figures of the named benches, or of all that need no other program."""

import subprocess
import sys
from pathlib import Path

_SELF_CONTAINED = (
    *("speed", "model_path", "growth_documents", "load", "kills", "scale", "fuzz"),
    *("counsel", "falsified", "autorag", "attachments", "numbers", "house", "analyst", "support"),
)


def main() -> None:
    failed = []
    for name in sys.argv[1:] or _SELF_CONTAINED:
        print(f"\n== {name}", flush=True)
        # A process each, so that one bench's imports and memory do not count in the next.
        if subprocess.run([sys.executable, "-m", f"bench.{name}"], cwd=Path(__file__).parents[1]).returncode:
            failed.append(name)
    raise SystemExit(f"Failed: {', '.join(failed)}" if failed else 0)


main()
