"""Turns a message's reading and the topics' scores into a route. Sure: answer. Unsure: offer choices."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from core.case import Reading
from core.reasoning import Asked, Route, Turn
from housing import calculators
from housing.case import in_hand
from housing.case.facts import declared
from ingest.guides.library import load
from ingest.guides.matching import is_commercial
from reasoners.embedded.reading import homes, naming, reader
from reasoners.embedded.reading.features import Message
from reasoners.embedded.routing import points, topics
from reasoners.embedded.routing.scoring import Router
from reasoners.embedded.routing.topics import CALCULATOR

UNSURE = "none.unsure"
_SURE, _WORTH_OFFERING = 0.3, 0.3
"""The share that the best topic needs to be answered, and that the best three need to be offered."""
_NEW_SUBJECT, _STAYS = 0.6, 0.2
_SURELY_ANOTHER = 0.8
_ANY_LETTER, _LETTER_LEAD = "letters.any", 1.5
"""One kind of letter is drafted unasked only when it leads the request for any letter by this factor."""
_MOST_QUESTIONS, _SCORES_SHOWN = 4, 6
_READS = {"counsel", "calculator", "letters", "about_me", "house_check", "prices", "news", "clock"}
_SAYS_NOTHING_NEW = ("about_me.tells", "none.", "talk.chat", "talk.not_that", "plan.")


Evidence = Callable[[Turn], dict[str, float]]
"""Scores from hard evidence, best first."""


def route(turn: Turn, evidence: Evidence) -> Route:
    if _READS.isdisjoint(turn.profile.skills):
        seen = evidence(turn)
        return _route(None, [Asked(question=turn.question, topic=next(iter(seen), None))], seen)
    return _Routing(turn, Message.of(turn.question, turn.today), evidence).route()


def _route(reading: Reading | None, asked: list[Asked], scores: Mapping[str, float], **more: object) -> Route:
    return Route.model_validate(
        {
            "kind": "tools" if asked[0].topic else "decline",
            "intent": asked[0].topic or "",
            "follows": asked[0].leans or asked[0].resumes,
            "reading": reading,
            "asked": asked,
            "scores": dict([*scores.items()][:_SCORES_SHOWN]),
            **more,
        }
    )


@dataclass
class _Routing:
    turn: Turn
    message: Message
    evidence: Evidence
    router: Router = field(default_factory=Router.shipped)

    @cached_property
    def last(self) -> str | None:
        """Thanks and facts in between do not end a topic."""
        for past in reversed(self.turn.history):
            used = (source["guide"] for source in past.answer.get("sources", ()) if source.get("guide"))
            topic = past.plan.get("topic") or next(used, None)
            if topic and not topic.startswith(("talk.", "about_me.", "none.")):
                return str(topic)
        return None

    @cached_property
    def offered(self) -> set[str]:
        return topics.offered(self.turn)

    @cached_property
    def leaning(self) -> float:
        return self.router.leans(self.message)

    @cached_property
    def ranked(self) -> dict[str, float]:
        return self.rank(self.message, self.last)

    def rank(self, message: Message, last: str | None) -> dict[str, float]:
        library = load(self.turn.settings)
        if last and last.startswith(CALCULATOR) and not message.mentions:
            last = next(iter(topics.guides_of(last)), last)
        shop = self.turn.case.get("property") == "non_housing" or (
            last in library.guides and library.guides[last].applies_to == "상가"
        )
        premises = (
            "상가" if is_commercial(message.text) or (shop and self.router.leans(message) > 0.5) else None
        )
        return self.router.rank(
            message,
            library,
            self.offered,
            last,
            premises,
            barred=() if topics.says(message, "writing") else ("letters.",),
        )

    def route(self) -> Route:
        turn, reading = self.turn, reader.read(self.turn, self.message)
        leans = bool(self.last or turn.open) and self.leaning > 0.5
        scores = self._for_the_shop(self.ranked)
        first = (
            self._chosen()
            or self._named_letter(reading, scores)
            or self._resumed(reading, scores)
            or self._another_sum(scores, leans=leans)
            or Asked(question=turn.question, topic=self._best(scores, reading), leans=leans)
        )
        first = self._beside_a_recall(first, reading) or self._next_for_the_case(first) or first
        whole = self._read_for(first, reading)
        seen = self.evidence(in_hand.routed(turn, whole))
        rival = 0 if (first.topic or "").startswith(_SAYS_NOTHING_NEW) else scores.get(first.topic or "", 0)
        if seen and max(seen.values()) >= rival:
            first = Asked(question=turn.question, topic=next(iter(seen)), leans=leans or "house" in turn.case)
            return self._read_for(first, reading).model_copy(update={"scores": seen | whole.scores})
        whole.scores = dict([*scores.items()][:_SCORES_SHOWN])
        whole.asked = self._each_question(whole)
        return whole

    def _for_the_shop(self, scores: dict[str, float]) -> dict[str, float]:
        """After an answer about a shop, a question that names no home gets the shop's rule, if it has one."""
        library = load(self.turn.settings)
        last, best = (library.guides.get(name or "") for name in (self.last, next(iter(scores))))
        if not (last and best) or (last.applies_to, best.applies_to) != ("상가", "주택"):
            return scores
        if topics.says(self.message, "a_home"):
            return scores
        # The shop's twin of a guide is the runner-up, and the best match for the keywords.
        keywords = library.matcher.scores(self.message.text, None, premises="상가")
        twin = [*library.guides.values()][int(keywords.argmax())]
        if twin.applies_to != "상가" or twin.id not in [*scores][1:2]:
            return scores
        return {twin.id: scores[best.id]} | {
            name: share for name, share in scores.items() if name not in (twin.id, best.id)
        }

    def _read_for(self, asked: Asked, reading: Reading) -> Route:
        """The topic settles what a doubtful figure is, and which home is meant."""
        turn, topic = self.turn, asked.topic or ""
        if wanted := topics.uses(turn, topic):
            reading = reader.read(turn, self.message, wanted)
        goes_on = asked.resumes or (asked.leans and topics.are_akin(topic, self.last or ""))
        reading = homes.placed(turn, reading, always=topics.home_of(topic), goes_on=goes_on)
        if turn.open and turn.open.topic == topic and turn.open.args.get("same_home"):
            # The papers that were asked for belong with the figures that came before them.
            reading.home = reading.home if reading.another_home else turn.open.home
        reading.moves += ["follows_up"] * asked.leans
        supposed = turn.open.supposed if turn.open and turn.open.home == reading.home else {}
        if not goes_on:
            told = any(declared()[said.key].kind == "money" for said in reading.facts)
            supposed = {} if told else {key: value for key, value in supposed.items() if key not in turn.case}
        if topic.startswith(("none.off", "none.for", "news.", "prices")):
            # A place or a figure in passing is nothing about their own home.
            own = (said for said in reading.facts if topic != "none.off_topic")
            reading.facts = [
                said.model_copy(update={"mode": "supposed"}) if declared()[said.key].scope == "home" else said
                for said in own
            ]
        if topic == "about_me.recall":
            # 어디 살고 싶다고 했지? asks what was said, and says nothing new.
            reading.facts = [
                said
                for said in reading.facts
                if not (declared()[said.key].choices and any(said.words in q for q in reading.questions))
            ]
        if topic == "about_me.erase":
            reading = naming.erased(turn, self.message, reading)
        found = _route(reading, [asked], {}, supposed=supposed)
        found.asked[0].topic = self._in_figures(topic, found) or asked.topic
        return found

    def _chosen(self) -> Asked | None:
        """A topic's title, sent as the choice that the last answer offered."""
        turn, last = self.turn, self.turn.history[-1:]
        if not any(
            choice["message"] == turn.question for past in last for choice in past.answer.get("choices", [])
        ):
            return None
        topic = next(
            (
                name
                for name in sorted(self.offered)
                if "calc" not in name[:4] and topics.title(turn, name) == turn.question
            ),
            None,
        )
        answered = last[0].answer["status"] == "answered"
        question = turn.question if answered else last[0].question
        return Asked(question=question, topic=topic, resumes=not answered) if topic else None

    def _named_letter(self, reading: Reading, scores: Mapping[str, float]) -> Asked | None:
        """Asked which letter, people name its subject and do not speak of writing again."""
        turn = self.turn
        if not turn.open or turn.open.topic != _ANY_LETTER or reading.questions:
            return None
        if not reader.is_fragment(self.message) or next(iter(scores)).startswith(_SAYS_NOTHING_NEW):
            return None
        request = Message.of(f"{turn.question} 문자 써 주세요", turn.today)
        topic, share = next(iter(self.rank(request, None).items()))
        is_named = topic.startswith("letters.") and topic != _ANY_LETTER and share > _NEW_SUBJECT
        return Asked(question=turn.question, topic=topic, leans=True, resumes=True) if is_named else None

    def _another_sum(self, scores: Mapping[str, float], *, leans: bool) -> Asked | None:
        """A question that by itself surely asks for another sum does not get the last one again."""
        last = self.last or ""
        if leans or not last.startswith(CALCULATOR) or not topics.are_akin(next(iter(scores)), last):
            return None
        alone = self.rank(self.message, None)
        best = next(iter(alone))
        if not topics.calculator_for(best) or topics.are_akin(best, last):
            return None
        share = sum(p for topic, p in alone.items() if topics.are_akin(best, topic))
        return Asked(question=self.turn.question, topic=best) if share > _SURELY_ANOTHER else None

    def _resumed(self, reading: Reading, scores: Mapping[str, float]) -> Asked | None:
        """A reply to our question, or a new value for the topic that was last worked out."""
        waiting = self.turn.open
        if not waiting or waiting.topic not in self.offered:
            return None
        best, uses = next(iter(scores)), topics.uses(self.turn, waiting.topic)
        fragment = reader.is_fragment(self.message)
        facts = reader.read(self.turn, self.message, uses).facts if fragment else reading.facts
        replies = {"answers", "does_not_know"} & set(reading.moves)
        if not (replies or uses & {said.key for said in facts}):
            return None
        elsewhere = not topics.are_akin(best, waiting.topic) and not best.startswith(_SAYS_NOTHING_NEW)
        own_subject = elsewhere and scores[best] > _NEW_SUBJECT
        if reading.questions:
            goes_on = fragment and not own_subject and (not elsewhere or self.leaning > 0.5)
            goes_on = goes_on or (topics.are_akin(best, waiting.topic) and self.leaning > 0.5)
        else:
            only_the_fact = sum(token.tag in ("NNG", "NNP") for token in self.message.tokens) <= 1
            is_reply = only_the_fact or bool(replies or "corrects" in reading.moves)
            goes_on = not own_subject or (fragment and is_reply)
        return (
            Asked(question=self.turn.question, topic=waiting.topic, leans=True, resumes=True)
            if goes_on
            else None
        )

    def _beside_a_recall(self, first: Asked, reading: Reading) -> Asked | None:
        """When a recall comes with a real question, that question's verdict repeats the facts too."""
        for question in reading.questions[1:] if first.topic == "about_me.recall" else ():
            topic, share = next(iter(self.rank(Message.of(question, self.turn.today), self.last).items()))
            if share > _NEW_SUBJECT and topics.guides_of(topic) and topics.title(self.turn, topic):
                return Asked(question=question, topic=topic)
        return None

    def _next_for_the_case(self, first: Asked) -> Asked | None:
        """이제 뭐 해요? with no topic before it is about whatever the case shows."""
        topic = topics.from_the_case(self.turn) if first.topic == "plan.next" and not self.last else None
        return Asked(question=first.question, topic=topic) if topic in self.offered else None

    def _stays(self, best: str, scores: Mapping[str, float]) -> str | None:
        """비용은요? names no subject. It stays with a last guide that answers it, unless another is sure."""
        shelf = load(self.turn.settings).guides
        last = next((name for name in topics.guides_of(self.last or "") if name in shelf), None)
        if not last or best.startswith(("talk.", "about_me.", "plan.", CALCULATOR, "letters.")):
            return None
        if self.leaning < 0.6 or scores[best] > _NEW_SUBJECT or best == last:
            return None
        fit = points.fits(shelf[last], self.message, self.router.topics, follows=True)[0]
        return last if fit.score >= (_STAYS if scores[best] >= _SURE else _STAYS / 2) else None

    def _bare_term(self, scores: Mapping[str, float]) -> str | None:
        """A word of the likeliest guide's title, sent alone, asks what it means."""
        shelf, word = load(self.turn.settings).guides, self.message.text.strip(" ?.")
        guide = next((shelf[name] for name in scores if name in shelf), None)
        is_noun = len(word) > 1 and any(t.form == word and t.tag == "NNG" for t in self.message.tokens)
        return guide.id if guide and is_noun and word in guide.title else None

    def _best(self, scores: Mapping[str, float], reading: Reading) -> str:
        letters = [topic for topic in scores if topic.startswith("letters.")]
        if any(
            (said.key, said.value) == ("wants", "leave") and said.mode != "denied" for said in reading.facts
        ):
            letters = [topic for topic in letters if topic != "letters.renewal_request"]
        if letters and topics.asks_to_write(self.message):
            leads = scores[letters[0]] >= _LETTER_LEAD * scores.get(_ANY_LETTER, 0)
            return letters[0] if leads else _ANY_LETTER

        def pooled(topic: str) -> float:
            kind = topic.partition(".")[0]
            return sum(
                p
                for t, p in scores.items()
                if topics.are_akin(topic, t) or (kind == "letters" and t.startswith(kind))
            )

        best = max(scores, key=lambda topic: (round(pooled(topic), 4), scores[topic]))
        if best.startswith("none.") and "about_me.erase" in scores and topics.asks_to_erase(self.message):
            return "about_me.erase"
        if best == "about_me.recall" and not reading.questions:
            best = next((t for t, share in scores.items() if t != best and share >= _SURE), best)
        told = any(said.mode != "supposed" and not declared()[said.key].choices for said in reading.facts)
        if (
            best.startswith("none.")
            and told
            and not reading.questions
            and scores.get("about_me.tells", 0) > 0.1
        ):
            return "about_me.tells"
        if best == "talk.fuller" and topics.says(self.message, "easier"):
            return "talk.easier"
        if best == "talk.chat" and (term := self._bare_term(scores)):
            return term
        if stays := self._stays(best, scores):
            return stays
        ours = sum(share for topic, share in scores.items() if topics.title(self.turn, topic))
        if pooled(best) >= _SURE and not (best.startswith("none.") and ours > pooled(best)):
            return best
        three = sum([p for topic, p in scores.items() if topics.title(self.turn, topic)][:3])
        return UNSURE if three >= _WORTH_OFFERING or "." not in best else best

    def _in_figures(self, topic: str, route: Route) -> str | None:
        """A guide's question is answered by its calculator when the message brings the figures."""
        name = topics.calculator_for(topic)
        if not name or CALCULATOR + name not in self.offered or not route.reading:
            return None
        anchors = set(calculators.topic(name).get("anchors", ()))
        brought = anchors & {said.key for said in route.reading.facts if said.mode != "denied"}
        likely = self.ranked.get(CALCULATOR + name, 0) if topic != CALCULATOR + name else 1
        known = anchors & in_hand.routed(self.turn, route).case.keys()
        wants_a_figure = topics.says(self.message, "a_figure") and not self.leaning > 0.8
        if (brought and likely > 0.03) or (known and (likely > 0.08 or wants_a_figure)) or likely == 1:
            return CALCULATOR + name
        return None

    def _each_question(self, route: Route) -> list[Asked]:
        """In a message with several questions, each is routed as a follow-up to the whole."""
        first, questions = route.asked[0], route.reading.questions if route.reading else []
        if (
            len(questions) < 2
            or first.resumes
            or topics.skill_of(first.topic or "") not in ("counsel", "calculator")
        ):
            return route.asked
        found = [first]
        for question in questions[:_MOST_QUESTIONS]:
            message = Message.of(question, self.turn.today)
            if sum(token.tag in ("NNG", "NNP") for token in message.tokens) == 0:
                continue
            scores = self.rank(message, first.topic)
            topic, share = next(iter(scores.items()))
            is_own = share >= _NEW_SUBJECT and topics.skill_of(topic) in ("counsel", "calculator")
            if topic.startswith(("talk.", "plan.", "none.off")) or not is_own:
                topic = next(iter(topics.guides_of(first.topic or "")), topic)
            found.append(
                Asked(question=question, topic=None if topic.startswith("none.") else topic, leans=True)
            )
        return found
