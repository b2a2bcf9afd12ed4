"""What every backend adds to LangGraph's own classes: masking, and async methods on a thread."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Sequence
from typing import Any

from langchain_core.messages import BaseMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)
from langgraph.store.base import Op, PutOp
from pydantic import BaseModel

from core.privacy import mask, mask_json, mask_secrets
from core.records import rule_for


def masked(value: Any) -> Any:
    """A channel's value with identifiers masked, whatever route it came in by."""
    if isinstance(value, BaseMessage):
        rule = mask if value.type == "human" else mask_secrets
        fields = ("content", "additional_kwargs", "response_metadata")
        return value.model_copy(update={name: mask_json(getattr(value, name), rule) for name in fields})
    if isinstance(value, BaseModel):
        return mask_json(value.model_dump(mode="json"))
    if isinstance(value, BaseException):
        return mask(repr(value))
    if isinstance(value, dict):
        return {key: masked(item) for key, item in value.items()}
    if isinstance(value, list):
        return [masked(item) for item in value]
    return mask_secrets(value) if isinstance(value, str) else value


def masked_ops(ops: Iterable[Op]) -> list[Op]:
    return [
        op._replace(value=mask_json(op.value, rule_for(op.namespace)))
        if isinstance(op, PutOp) and op.value
        else op
        for op in ops
    ]


class ThreadedSaver(BaseCheckpointSaver[str]):
    """Lets a synchronous saver serve `ainvoke` too."""

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await asyncio.to_thread(self.get_tuple, config)

    async def alist(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> AsyncIterator[CheckpointTuple]:
        found = await asyncio.to_thread(
            lambda: [*self.list(config, filter=filter, before=before, limit=limit)]
        )
        for item in found:
            yield item

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        return await asyncio.to_thread(self.put, config, checkpoint, metadata, new_versions)

    async def aput_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        await asyncio.to_thread(self.put_writes, config, writes, task_id, task_path)

    async def adelete_thread(self, thread_id: str) -> None:
        await asyncio.to_thread(self.delete_thread, thread_id)
