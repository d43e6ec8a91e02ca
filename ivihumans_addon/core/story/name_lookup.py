"""Finding a name however it is typed, or suggesting the one that was meant."""

import difflib
from collections.abc import Collection, Iterable

from ..problems import AuthoringError
from .wording import (
    bare,
    folded,
    mentions,
)


def suggestion(written: str, names: Iterable[str], otherwise: str) -> str:
    by_form = {bare(name): name for name in names}
    close = difflib.get_close_matches(bare(written), by_form, 1)
    close = close or [form for form in by_form if mentions(written, form)]
    return f"Did you mean '{by_form[close[0]]}'?" if close else otherwise


class Register:
    """The names of one kind of thing, to be found however they are typed."""

    def __init__(self, kind: str, names: Collection[str], mend: str) -> None:
        self.kind, self.names, self.mend = kind, names, mend
        self._forms: list[dict[str, list[str]]] = [{}, {}]
        for name in names:
            for forms, form in zip(self._forms, (folded, bare), strict=True):
                forms.setdefault(form(name), []).append(name)

    def find(self, written: str, others: Iterable[str] = ()) -> str:
        """`others` may be suggested too."""
        if written in self.names:
            return written
        for forms, form in zip(self._forms, (folded, bare), strict=True):
            match forms.get(form(written), []):
                case [name]:
                    return name
                case [one, other, *_]:
                    raise AuthoringError(
                        f"'{written}' could be '{one}' or '{other}'. Write one of them exactly."
                    )
        mend = suggestion(written, [*self.names, *others], self.mend)
        raise AuthoringError(f"there is no {self.kind} '{written}'. {mend}")
