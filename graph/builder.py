"""Every node and every edge."""

from typing import Any, cast

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.store.base import BaseStore

from core.context import Context, RunOptions
from core.services import Services
from core.settings import Settings
from core.state import Input, Output, State
from core.storage import Storage, open_storage
from graph import routers
from graph.guarded import GuardedGraph
from nodes.classify import classify
from nodes.compose import compose
from nodes.decline import decline
from nodes.handoff import handoff
from nodes.judge import judge
from nodes.memory_update import memory_update
from nodes.planner import planner
from nodes.policy_check import policy_check
from nodes.simple_answer import simple_answer
from nodes.steps import Step, stepped
from nodes.tool_executor import tool_executor
from prompts.loader import DEFAULT_PROFILE
from reasoners.fallback import make_reasoner


def build_graph(
    settings: Settings | None = None,
    *,
    checkpointer: BaseCheckpointSaver[Any] | None = None,
    store: BaseStore | None = None,
    show_drafts: bool = False,
) -> GuardedGraph:
    """The compiled graph. Settings come from the environment and `.env`, and storage from the settings.

    `show_drafts` puts the working keys in results and ordinary streams. It is for developers only.
    """
    loaded = settings or Settings.load()
    storage = open_storage(loaded, checkpointer, store)
    return assemble(
        Services(lambda: loaded, make_reasoner), DEFAULT_PROFILE, storage, show_drafts=show_drafts
    )


def assemble(
    services: Services, profile: str, storage: Storage | None, *, show_drafts: bool = False
) -> GuardedGraph:
    """Without `storage` the graph is bare, for a server that supplies its own."""
    # Callers see the options. The guard turns them into the `Context` that the nodes get.
    options = cast(type[Context], RunOptions)
    builder = StateGraph(State, options, input_schema=Input, output_schema=Output)
    nodes: dict[str, Step] = {
        "classify": classify,
        "simple_answer": simple_answer,
        "planner": planner,
        "tool_executor": tool_executor,
        "compose": compose,
        "judge": judge,
        "policy_check": policy_check,
        "decline": decline,
        "handoff": handoff,
        "memory_update": memory_update,
    }
    for name, node in nodes.items():
        builder.add_node(name, stepped(name, node, first=name == "classify"))

    builder.add_edge(START, "classify")
    builder.add_conditional_edges("classify", routers.after_classify)
    builder.add_conditional_edges("simple_answer", routers.after_simple_answer)
    builder.add_edge("planner", "tool_executor")
    builder.add_edge("tool_executor", "compose")
    builder.add_conditional_edges("compose", routers.after_compose)
    builder.add_conditional_edges("judge", routers.after_judge)
    builder.add_edge("policy_check", "memory_update")
    builder.add_edge("decline", "memory_update")
    builder.add_edge("handoff", "memory_update")
    builder.add_edge("memory_update", END)

    compiled = builder.compile(
        checkpointer=storage.checkpointer if storage else None, store=storage.store if storage else None
    )
    attributes = {key: value for key, value in vars(compiled).items() if key != "__orig_class__"}
    return GuardedGraph(
        services=services, profile=profile, storage=storage, show_drafts=show_drafts, **attributes
    )
