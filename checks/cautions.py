"""The few cautions whose loss costs a deposit. Code adds them, since a model may leave one out."""

import re

from core.wordlists import beside


def added(question: str, text: str) -> str:
    """The answer, followed by each caution that its subject calls for and that it lacks."""
    plain = text.replace("*", "")
    lacking = [
        f"※ {caution['text']}"
        for caution in beside(__file__)["caution"]
        if all(re.search(subject, f"{question}\n{plain}") for subject in caution["subject"])
        and not re.search(caution["said"], plain)
    ]
    return "\n\n".join([text, *lacking])
