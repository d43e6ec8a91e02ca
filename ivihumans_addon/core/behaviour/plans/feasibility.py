"""Goals that nothing in the scene could ever satisfy, found before anyone searches for it."""

from collections.abc import Sequence

from ...actions.smart_objects.planner import Catalogue, Rule
from ...world.smart import Condition, Values, Whose


def _helps(rule: Rule, want: Condition, held: float | str) -> bool:
    effects = [e for e in rule.effects if (e.name, e.whose) == (want.name, Whose.AGENT)]
    if any(not want.shortfall(each.after(held)) for each in effects):
        return True
    return any(e.adds and want.shortfall(e.after(held)) < want.shortfall(held) for e in effects)


def obstacle_to(
    goal: Condition,
    values: Values,
    rising: Sequence[str],
    catalogue: Catalogue,
    names: Sequence[str],
) -> str | None:
    """Why an agent with these values can never reach the goal; None if it might.

    Only the agent's own properties are followed, as objects' may be changed by others.
    """

    def title(rule: Rule) -> str:
        thing, action = catalogue.uses[rule][0]
        return f"'{action.name}' of '{names[thing]}'"

    def why_not(want: Condition, chain: tuple[Rule, ...]) -> str | None:
        held = values.get(want.name, 0.0)
        rules = [rule for rule in catalogue.changing[want.name] if _helps(rule, want, held)]
        if not rules and not chain:
            return f"no action has an effect that makes {want}. Give a smart object one"
        if not rules:
            return (
                f"{title(chain[-1])} needs {want}, and no action has that effect. "
                "Add the effect, or remove the precondition"
            )
        causes = []
        for rule in rules:
            if rule in chain:
                circle = ", which needs ".join(map(title, (*chain[chain.index(rule) :], rule)))
                causes.append(f"the preconditions go in a circle: {circle}. Remove one of them")
                continue
            unmet = [
                each
                for each in rule.conditions
                if each.whose == Whose.AGENT and each.name not in rising and not each.holds(values)
            ]
            found = (why_not(each, (*chain, rule)) for each in unmet)
            if (cause := next(filter(None, found), None)) is None:
                return None
            causes.append(cause)
        return causes[0]

    return why_not(goal, ())
