"""Run a behaviour that a Python script has registered."""

from dataclasses import dataclass

from ..actor import Actor
from ..parameters import SPEED, Parameter
from ..task import Next, Task
from ..tasks.extensions import Extended
from ..verb import Target, Verb

BEHAVIOUR = Parameter("name", "", "Behaviour", "What a script has registered", source="behaviour")


@dataclass(eq=False)
class Behave(Task):
    def begin(self, actor: Actor) -> Next:
        actor.situation.journeys.halt(actor.index)
        actor.perform()
        return self.call(Extended("behaviour", BEHAVIOUR.of(actor.action), actor.action.subject))


VERB = Verb(
    "BEHAVIOUR",
    "Behaviour",
    "Run what a script has registered",
    target=Target.SUBJECT,
    parameters=(BEHAVIOUR, SPEED),
    task=Behave,
    doing="reacting to",
)
