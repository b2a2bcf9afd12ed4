"""Runs the app under uvicorn."""

import socket
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import uvicorn
from fastapi import FastAPI

from core import logs
from core.errors import JipsabuError, SetupError
from core.settings import Settings
from graph import build_graph
from graph.guarded import GuardedGraph
from jipsabu.identity import Tokens, is_loopback
from jipsabu.web.app import create_app
from reasoners.embedded.reasoner import EmbeddedReasoner

_GRACE_SECONDS = 20
# Longer than clients and proxies keep an idle connection, or one would send on it just as it is closed.
_IDLE_SECONDS = 75


class Server(uvicorn.Server):
    def __init__(self, app: FastAPI) -> None:
        # No access log: its addresses would tie a person to their conversations.
        config = uvicorn.Config(
            app,
            log_level="warning",
            access_log=False,
            ws="none",
            timeout_graceful_shutdown=_GRACE_SECONDS,
            timeout_keep_alive=_IDLE_SECONDS,
        )
        super().__init__(config)
        self._app = app

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._app.state.site.changes.close()
        await super().shutdown(sockets)


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host.strip("[]"), port), family=family, backlog=2048)
    except OSError as error:
        raise SetupError(
            f"Cannot listen on {host}:{port} ({error.strerror}). Choose another with --host or --port."
        ) from error
    # Connections inherit this. Without it each small event waits for the last one's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _warm_up(graph: GuardedGraph) -> None:
    """Load the skills and guides once, so that a crowd of first questions does not each wait for them."""
    with suppress(JipsabuError):
        turn = graph.turn()
        for example in turn.profile.examples:
            EmbeddedReasoner().classify(replace(turn, question=example))


def serve(settings: Settings, host: str, port: int, announce: Callable[[str], None]) -> None:
    if not Tokens(settings).has_operator and not is_loopback(host):
        raise SetupError(
            f"Refusing to listen on {host or 'every address'} without an operator token. "
            "Set JIPSABU_OPERATOR_TOKEN to a long random value, or leave --host at 127.0.0.1."
        )
    logs.configure(settings, to_terminal=True)
    graph = build_graph(settings)
    server = Server(create_app(graph, public=not is_loopback(host)))
    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        _warm_up(graph)
        address, bound = listener.getsockname()[:2]
        announce(f"http://[{address}]:{bound}" if ":" in address else f"http://{address}:{bound}")
        server.run([listener])
