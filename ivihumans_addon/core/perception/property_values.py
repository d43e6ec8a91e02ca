"""The values that subjects hold, how far each sense can detect them, and when they changed."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from ..arrays import Array
from ..world.senses import Falloff, Sense, Sensing, Value

SETTLED = 12  # steps without a change, after which the next is a new event
NEVER = -(2**30)  # a step


class Holdings:
    def __init__(self, sensing: Sensing, senses: Sequence[Sense], subject_count: int) -> None:
        self.sets = sensing.sets
        self.index = {each.name: index for index, each in enumerate(self.sets)}
        self.senses = senses
        # (sets, subjects): a number, or a text's place in `words`; NaN where none is held.
        self.values = np.full((len(self.sets), subject_count), np.nan)
        self.words: dict[str, int] = {}
        # (fields, sets). A set that has been deleted is detected by no sense.
        self.detects = np.array(
            [[each.name in sense.sets for each in self.sets] for sense in senses], bool
        ).reshape(len(senses), len(self.sets))
        # (fields, subjects): metres in the open up to which it is detected; 0 for not at all.
        self.carry = np.zeros((len(senses), subject_count))
        # (fields, subjects): the step at which what the field detects of it last began to change.
        self.onset = np.full((len(senses), subject_count), NEVER, np.int32)
        self._changed: dict[tuple[int, str], int] = {}
        self._own_loudness: dict[int, float] = {}  # of those who are using their voices
        for (subject, name), value in sensing.values.items():
            if name in self.index:
                self.values[self.index[name], subject] = self._number(value)
        self._measure(np.arange(subject_count))

    def code(self, text: str) -> int:
        return self.words.setdefault(text.strip().casefold(), len(self.words))

    def apply(self, changes: Mapping[tuple[int, str], Value | None], step: int) -> list[int]:
        """Returns the subjects on which a change begins. A fade over many steps begins once."""
        begun: set[int] = set()
        for (subject, name), value in changes.items():
            if name not in self.index:
                continue
            row, new = self.index[name], self._number(value)
            old, self.values[row, subject] = self.values[row, subject], new
            if old == new or (math.isnan(old) and math.isnan(new)):
                continue
            # What is there in the first step has always been there.
            if step > 0 and step - self._changed.get((subject, name), NEVER) > SETTLED:
                self.onset[self.detects[:, row], subject] = step
                begun.add(subject)
            if step > 0:
                self._changed[subject, name] = step
        if changes:
            self._measure(np.unique([subject for subject, _ in changes]))
        return sorted(begun)

    def sound(self, voices: Mapping[int, tuple[float, bool]], step: int) -> list[int]:
        """As `apply`, for subjects' decibels and whether those are mere background.

        A voice stands in for the subject's own loudness, which comes back at 0.
        """
        if not voices or (row := self.index.get("loudness")) is None:
            return []
        changes: tuple[dict[tuple[int, str], Value | None], ...] = ({}, {})
        for subject, (loudness, background) in voices.items():
            own = self._own_loudness.pop(subject, float(self.values[row, subject]))
            changes[background][subject, "loudness"] = loudness or own
            if loudness:
                self._own_loudness[subject] = own
        self.apply(changes[True], 0)  # as if it had always been there
        return self.apply(changes[False], step)

    def _number(self, value: Value | None) -> float:
        if isinstance(value, str):
            return self.code(value) if value.strip() else math.nan
        return float(value) if value is not None and math.isfinite(value) else math.nan

    def _measure(self, subjects: Array) -> None:
        values = self.values[:, subjects]
        held = ~np.isnan(values)
        for field, sense in enumerate(self.senses):
            detected = held[self.detects[field]].any(axis=0) | sense.shapes
            # A strength overrules the rest: a phone at 0 dB is silent, whatever its frequency.
            by_strength = np.full(len(subjects), np.nan)
            for row in np.flatnonzero(self.detects[field]):
                excess = values[row] - self.sets[row].low
                if self.sets[row].text or self.sets[row].falloff == Falloff.NONE:
                    continue
                far = np.where(held[row], sense.distance, np.nan)
                if self.sets[row].falloff == Falloff.DECIBELS:
                    far = 10 ** (np.minimum(excess, 200.0) / 20)
                by_strength = np.fmax(by_strength, np.where(excess <= 0, 0.0, far))
            plain = np.isnan(by_strength) | sense.shapes
            self.carry[field, subjects] = np.where(plain, detected * sense.distance, by_strength)
