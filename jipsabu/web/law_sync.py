"""Loads the statutes in the background, since it takes longer than a request should."""

import threading
from pathlib import Path

from core.evidence import Json
from core.settings import Settings
from ingest import laws
from jipsabu.web.failures import explain


class LawSync:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self.progress: Json = {"state": "idle", "detail": "", "skipped": []}

    def start(self, folder: Path | None) -> None:
        """Does nothing while a load is running, so a second click is harmless."""
        with self._lock:
            if self.progress["state"] != "running":
                self._say("running", "법령을 불러오기 시작했습니다.")
                # A daemon is safe: a load that is cut short leaves the old store whole.
                threading.Thread(target=self._run, args=(folder,), name="law-sync", daemon=True).start()

    def _run(self, folder: Path | None) -> None:
        try:
            found = laws.sync(self._settings, folder, lambda line: self._say("running", line))
        except Exception as error:  # noqa: BLE001 - shown to the operator; a bug is logged as well
            self._say("failed", explain(error).detail)
        else:
            self._say("done", "법령을 불러왔습니다.", found.get("skipped"))

    def _say(self, state: str, detail: str, skipped: list[str] | None = None) -> None:
        self.progress = {"state": state, "detail": detail, "skipped": skipped or []}
