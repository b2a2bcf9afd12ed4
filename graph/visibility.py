"""Who sees a turn's work in progress. Steps stream; drafts do not."""

from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import aclosing
from typing import Any

from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command

from core.context import Context
from core.reasoning import Draft, Observation, Plan, Route, Verdict
from core.state import WORKING_KEYS, Input, Output, Progress, State

_WORK = (Route, Plan, Observation, Draft, Verdict, Progress)


def without_work(value: Any) -> Any:
    """A stream's chunk or event, less every working value in it. They are known by their types."""
    if isinstance(value, dict):
        return {key: without_work(item) for key, item in value.items() if not isinstance(item, _WORK)}
    if type(value) in (list, tuple):
        return type(value)(without_work(item) for item in value if not isinstance(item, _WORK))
    return None if isinstance(value, (*_WORK, Command)) else value


class DiscreetGraph(CompiledStateGraph[State, Context, Input, Output]):
    """Keeps the working keys to the state and the debugging streams."""

    show_drafts = False

    @property
    def serves_end_users(self) -> bool:
        """Whether its callers may not see the working keys anywhere."""
        return False

    @property
    def stream_channels_asis(self) -> Sequence[str]:
        """What snapshots and the debugging streams hold."""
        return self._public if self.serves_end_users else list(self.stream_channels or ())

    @property
    def _public(self) -> list[str]:
        return [name for name in self.stream_channels or () if name not in WORKING_KEYS]

    def stream(self, input: Any, config: Any = None, **options: Any) -> Iterator[Any]:
        chunks = super().stream(input, config, **self._shown(options))
        yield from map(without_work, chunks) if self.serves_end_users else chunks

    async def astream(self, input: Any, config: Any = None, **options: Any) -> AsyncIterator[Any]:
        run: Any = super().astream(input, config, **self._shown(options))
        async with aclosing(run):
            async for chunk in run:
                yield without_work(chunk) if self.serves_end_users else chunk

    def invoke(self, input: Any, config: Any = None, **options: Any) -> Any:
        return super().invoke(input, config, **self._whole(options))

    async def ainvoke(self, input: Any, config: Any = None, **options: Any) -> Any:
        return await super().ainvoke(input, config, **self._whole(options))

    def astream_events(self, *args: Any, **options: Any) -> Any:
        events: Any = super().astream_events(*args, **options)
        # Version 3 is made of the stream's own chunks. The older ones report each node's input and output.
        return events if self.show_drafts or options.get("version") == "v3" else self._discreet(events)

    async def _discreet(self, events: Any) -> AsyncIterator[Any]:
        async with aclosing(events):
            async for event in events:
                # The graph's own chunks are what its stream modes allow.
                is_own = not event.get("parent_ids", True) and event["event"] == "on_chain_stream"
                yield event if is_own else without_work(event)

    def _whole(self, options: dict[str, Any]) -> dict[str, Any]:
        return self._shown(options) if self.show_drafts else options

    def _shown(self, options: dict[str, Any]) -> dict[str, Any]:
        return {**options, "output_keys": options.get("output_keys") or self._default_keys}

    @property
    def _default_keys(self) -> Sequence[str]:
        return self.stream_channels_asis if self.show_drafts else self._public
