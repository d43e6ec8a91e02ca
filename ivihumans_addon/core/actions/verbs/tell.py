"""Call out about something, so that those who hear know of it."""

from dataclasses import dataclass, field, replace

from ...arrays import Array
from ..action import BodyPart
from ..actor import Actor
from ..parameters import DIRECTED, LOUDNESS, SOUND, TEXT
from ..task import Next, Task
from ..verb import Target, Verb
from .say import speaking_time

_SHOUT = replace(LOUDNESS, default=78.0)
_CARRIES = 12.0  # metres, to agents without senses


@dataclass(eq=False)
class Tell(Task):
    line: int = -1
    told: set[int] = field(default_factory=set[int])

    def begin(self, actor: Actor) -> Next:
        action = actor.action
        if not (known := actor.knows(action.subject)):
            return actor.fail("It does not know where its target is.")
        self.position: Array = known.position
        text, sound, loudness = TEXT.of(action), SOUND.of(action), _SHOUT.of(action)
        self.line = actor.show("SAY", action.seconds, text=text, sound=sound, loudness=loudness)
        actor.perform()
        return self.reach_hearers(actor)

    def reach_hearers(self, actor: Actor) -> Next:
        if actor.time >= actor.until:
            return True
        knowledge, subject = actor.objects.knowledge, actor.action.subject
        for agent in knowledge.hearers(actor.index, _CARRIES).tolist():
            if agent not in self.told and subject != actor.situation.first_agent + agent:
                self.told.add(agent)
                if not actor.actions.actor(agent).perceives(subject):
                    actor.objects.tell(agent, subject, *self.position.tolist())
                knowledge.news.append((agent, subject))
        return self.wait(0.0, self.reach_hearers)

    def close(self, actor: Actor) -> None:
        if self.line >= 0:
            actor.actions.stop(self.line)


VERB = Verb(
    "TELL",
    "Tell Others",
    "Call out, so that those who hear know of the target",
    parts=BodyPart.VOICE,
    target=Target.SUBJECT,
    needs_target=True,
    parameters=(TEXT, SOUND, _SHOUT, DIRECTED),
    seconds=speaking_time,
    task=Tell,
)
