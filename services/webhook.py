"""Announces a new ticket. The call holds nothing that the user wrote, and no user or thread id."""

import logging
import threading

from core.evidence import Json
from core.settings import Settings
from core.tickets import Ticket

log = logging.getLogger("jipsabu.services")
# The address is a secret, and httpx logs it at INFO.
logging.getLogger("httpx").setLevel(logging.WARNING)

MAX_SECONDS = 3


def announce(settings: Settings, ticket: Ticket) -> None:
    """One attempt. A failure is logged, and the ticket waits in the inbox all the same."""
    if settings.webhook_url is None:
        return
    body = {
        "event": "ticket.opened",
        "ticket": ticket.id,
        **ticket.model_dump(include={"profile", "reason", "intent", "urgency", "opened"}),
        "text": f"[{ticket.urgency_label}] 새 문의 {ticket.id}: {ticket.intent} ({ticket.reason_label})",
    }
    seconds = min(settings.service_timeout, MAX_SECONDS)
    # httpx limits each read, not the whole call, so the wait is limited here.
    sender = threading.Thread(
        target=_post, args=(settings.webhook_url.get_secret_value(), body, seconds), daemon=True
    )
    sender.start()
    sender.join(seconds)


def _post(url: str, body: Json, seconds: float) -> None:
    import httpx  # Every turn imports this module, and few send anything.

    try:
        with httpx.stream("POST", url, json=body, timeout=seconds) as response:
            cause = None if response.is_success else f"HTTP {response.status_code}"
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        cause = type(error).__name__
    if cause:
        log.warning("webhook_failed", extra={"ticket": body["ticket"], "cause": cause})
