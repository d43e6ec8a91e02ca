"""The table of idle poses: what each takes of the body, and the functions that pose it."""

from collections.abc import Callable
from enum import Flag, auto
from typing import NamedTuple

from ..surroundings import Surroundings
from . import handheld, seated, standing
from .idler import Idler
from .standing import Arms


class Takes(Flag):
    NOTHING = 0
    LEFT_ARM = auto()
    RIGHT_ARM = auto()
    TRUNK = auto()
    LEGS = auto()
    GAZE = auto()
    ARMS = LEFT_ARM | RIGHT_ARM


ARM = (Takes.LEFT_ARM, Takes.RIGHT_ARM)


class Habit(NamedTuple):
    label: str  # none for one that an artist can neither ask for nor forbid
    tooltip: str = ""
    takes: Takes = Takes.NOTHING  # RIGHT_ARM alone stands for the arm that leads
    trunk: Callable[[Idler], None] | None = None  # before the head is aimed and the legs solved
    arms: Callable[[Idler], Arms] | None = None  # after that
    head: Callable[[Idler], None] | None = None  # last
    stands: bool = True
    sits: bool = True
    thing: bool = False  # its hands hold one, and so make no gestures of speech

    def taken(self, side: int, around: Surroundings) -> Takes:
        takes = self.takes
        if takes & Takes.ARMS == Takes.RIGHT_ARM:
            takes = takes & ~Takes.ARMS | ARM[side]
        if self.trunk is standing.lean and not around.back and (around.ledge or around.rail):
            takes |= Takes.ARMS
        on_knees = self.arms in (seated.elbows, handheld.laptop) and not around.ledge
        return takes | Takes.LEGS if on_knees else takes


_ARMS, _ONE, _GAZE, _TRUNK = Takes.ARMS, Takes.RIGHT_ARM, Takes.GAZE, Takes.TRUNK
# In the order in which they are laid over each other. Files store each one's place among those that
# have a label, so a new one goes last.
HABITS = {
    "LAP": Habit("", arms=seated.lap),
    "AT_TABLE": Habit(""),  # it only keeps gestures above the top
    "KNEES_TOGETHER": Habit("", takes=Takes.LEGS, trunk=seated.knees_together),
    "TABLE": Habit("", arms=seated.hands_on_table),
    "ARM_RESTS": Habit("", arms=seated.arm_rests),
    **dict.fromkeys(("CUP", "BOOK", "COMPUTER"), Habit("", arms=handheld.left_lying)),
    "LEAN": Habit(
        "Lean",
        "Lean on a wall or a rail within reach",
        _TRUNK,
        standing.lean,
        standing.lean_arms,
        sits=False,
    ),
    "LEAN_BACK": Habit(
        "Lean Back", "Lean on the seat's back", _TRUNK, seated.lean_back, stands=False
    ),
    "ELBOWS": Habit(
        "Elbows",
        "Put the elbows on the table, or on the knees",
        _TRUNK | _ARMS,
        seated.lean_on_elbows,
        seated.elbows,
        stands=False,
    ),
    "CROSS_LEGS": Habit(
        "Cross Legs",
        "Cross the knees, or under a table the ankles",
        Takes.LEGS,
        seated.cross_legs,
        stands=False,
    ),
    "FOLD_ARMS": Habit(
        "Fold Arms", "Fold the arms", _ARMS, standing.round_shoulders, standing.fold_arms
    ),
    "POCKETS": Habit(
        "Pockets", "Put the hands in the pockets", _ARMS, arms=standing.pockets, sits=False
    ),
    "CLASP": Habit("Clasp", "Put one hand over the other", _ARMS, arms=standing.clasp),
    "HANDS_BEHIND": Habit(
        "Hands Behind",
        "Hold the hands behind the back",
        _ARMS,
        arms=standing.hands_behind,
        sits=False,
    ),
    "HANDS_ON_HIPS": Habit(
        "Hands on Hips",
        "Put one hand or both on the hips",
        _ARMS,
        arms=standing.hand_on_hip,
        sits=False,
    ),
    "PHONE": Habit(
        "Phone", "Look at a phone", _ONE | _GAZE, handheld.watch_phone, handheld.phone, thing=True
    ),
    "CALL": Habit("Call", "Hold a phone to the ear", _ONE, arms=handheld.call, thing=True),
    "PHOTO": Habit(
        "Photo",
        "Take a photo with a phone",
        _ARMS | _GAZE,
        handheld.watch_camera,
        handheld.photo,
        thing=True,
    ),
    "READ": Habit(
        "Read", "Read a book", _ARMS | _GAZE, handheld.watch_book, handheld.read, thing=True
    ),
    "DRINK": Habit("Drink", "Sip from a cup", _ONE, handheld.watch_cup, handheld.drink, thing=True),
    "LAPTOP": Habit(
        "Laptop",
        "Type on a laptop",
        _ARMS | _GAZE | _TRUNK,
        handheld.watch_laptop,
        handheld.laptop,
        stands=False,
        thing=True,
    ),
    "LOOK_ABOUT": Habit("Look About", "Glance to the sides", trunk=standing.look_about),
    "NOD": Habit("Nod", "Nod while someone near by speaks", head=standing.nod),
    "BAG_OFF": Habit("Bag Off", "Put a bag on the floor to sit down", arms=handheld.bag_off),
}
CHOICES = tuple(name for name, habit in HABITS.items() if habit.label)  # that can be forbidden
POSES = tuple(name for name in CHOICES if HABITS[name].takes)  # that can be asked for
