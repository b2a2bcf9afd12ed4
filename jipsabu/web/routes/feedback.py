"""REST: a user sends the operator a question whose answer did not help."""

import asyncio

from fastapi import APIRouter

from core import unanswered
from ingest import guides
from jipsabu.web import conversations
from jipsabu.web.failures import not_found
from jipsabu.web.site import Here, Site, User
from prompts.loader import load_profile

router = APIRouter(tags=["answers"])


@router.post("/sessions/{session_id}/messages/{message_id}/unhelpful", status_code=204)
async def mark_unhelpful(session_id: str, message_id: str, site: Here, user: User) -> None:
    """Agree to show the operator the masked question that this answer replied to, and nothing else."""
    await site.turns.settle(user, session_id)  # An answer is on the screen a moment before it is stored.
    await asyncio.to_thread(_send, site, user, session_id, message_id)


def _send(site: Site, user: str, session_id: str, message_id: str) -> None:
    conversation, asked = conversations.load(site.graph, user, session_id), ""
    for message in conversation.messages:
        if message.role == "user":
            asked = message.text
        elif message.id == message_id and message.answer:
            profile = load_profile(site.settings, conversation.profile)
            nearest = guides.search(site.settings, asked, profile.collections, 1)
            question = unanswered.Question(
                text=asked,
                status=message.answer.status,
                topic=nearest[0].title if nearest else f"{profile.title}: 가까운 안내 없음",
                sent=site.settings.now().isoformat(),
            )
            return unanswered.send(site.store, user, session_id, message_id, question)
    raise not_found("답변을")
