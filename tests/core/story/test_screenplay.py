"""Reading a screenplay, finding its names, and what is said when it is wrong."""

import unicodedata
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from ivihumans.ivihumans_addon.core.story.answering import answer_to
from ivihumans.ivihumans_addon.core.story.conditions import read_precondition
from ivihumans.ivihumans_addon.core.story.markup import clauses_of, read_markup, with_reference
from ivihumans.ivihumans_addon.core.story.screenplay import read_screenplay, write_screenplay
from ivihumans.ivihumans_addon.core.story.units import Check, Condition, Relation
from telling import play_of

NAMES = {
    "agents": ["Zoë", "Ben", "美咲"],
    "objects": ["Vase", "Ada's rim", "Salt and pepper", "Ваза", "Bell"],
    "smart": ["Bell", "Salt and pepper"],
    "places": ["Café", "Door"],
    "cameras": ["Wide"],
}
TOUR = """\
Audience: Ben
Avoid: Bell

Question: Where are the toilets? | loo, "WC, please"
Zoë: By [the door|Door].

Scene: Hall
At: Café
Camera: Wide
Stay: 2.5
Zoë: {wave} We open at 10:30 :) and this is [a vase|Vase].
美咲: これは[花瓶|Ваза|detail]です。

If: Zoë noticed "Salt and pepper" or loudness of Bell is above 60
Ben: Look: [its rim|Ada's rim|detail]!
Stay: 1

Then:
Zoë: So.

Question: Who made it?
If: not said "never mind"
Zoë: A potter.
Next: Pottery

Scene: Pottery
When: played Hall and viewer near Door
Cut to: Door
Next: End
Zoë: Here.
"""


def summary(text):
    play = play_of(text, **NAMES)
    clauses = [clause for unit in play.clauses.values() for clause in unit]
    spoken = [(c.speaker, len(c.text), [(g.sign, g.target) for g in c.gestures]) for c in clauses]
    scenes = [(s.location, s.cut, s.camera, s.stay, len(s.units)) for s in play.story.scenes]
    conditions = [
        (c.check, c.who, c.subject) for _, u in play.story.units() for c in u.precondition
    ]
    return spoken, scenes, conditions, play.story.audience, play.targets


def test_a_screenplay_gives_its_units():
    story = read_screenplay(TOUR)
    hall, pottery = story.scenes
    assert [unit.keywords for unit in story.anytime] == [("loo", "WC, please")]
    assert (hall.location.text, hall.camera.text, hall.stay, hall.cut) == (
        "Café",
        "Wide",
        2.5,
        False,
    )
    assert [(len(unit.lines), unit.plain) for unit in hall.units] == [
        (2, True),
        (1, False),
        (1, True),
        (1, False),
    ]
    assert (hall.units[1].stay, hall.units[3].next.text) == (1, "Pottery")
    assert hall.units[3].precondition == (Condition(Check.SAID, text="never mind", negated=True),)
    assert pottery.cut and pottery.next.text == "End" and len(pottery.precondition) == 2


def test_what_is_written_reads_back_the_same():
    story = read_screenplay(TOUR)
    assert read_screenplay(write_screenplay(story)) == story


def curly(text):
    parts = text.replace("'", "\u2019").split('"')
    return "".join(part + "\u201c\u201d"[n % 2] for n, part in enumerate(parts))[:-1]


@pytest.mark.parametrize(
    "change",
    [
        curly,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \n\n\t"),
        lambda text: text.replace("\n", "\u2028"),
        lambda text: text.replace("\n\n", "\n"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace("Zoë: ", "Zoë\u202f: ").replace("美咲: ", "美咲\uff1a"),
        lambda text: text.replace(
            "[花瓶|Ваза|detail]", "\uff3b花瓶\uff5c" + "Ваза" + "\uff5cdetail\uff3d"
        ),
        lambda text: text.replace("2.5", "2,5 seconds"),
        lambda text: text.replace("Zoë", "Zoe").replace("Café", "cafe"),
        lambda text: text.replace("Zoë", unicodedata.normalize("NFD", "Zoë")),
        lambda text: text.replace("open at 10", "open\nat 10").replace("[a vase", "[a\nvase"),
        lambda text: text.replace("Zoë: So.", "Zoë:\nSo.").replace("Scene: H", "Scene 1: H"),
        lambda text: text.replace("Zoë: ", "ZOË\n").replace("美咲: ", "美咲\n"),
        lambda text: text.replace("Zoë: ", "\nZoë (CONT'D)\n\n(warmly)\n"),
        lambda text: text.replace("Zoë: ", "Zoë (smiling): ").replace("So.", "(sighs) So. (Exit)"),
        lambda text: text.replace(".\n", ".\n(They all\nwalk on.)\n[A door: it slams]\n"),
        lambda text: text.replace("{wave}", "(Waves)"),
        str.upper,
        str.lower,
    ],
)
def test_text_from_a_word_processor_means_the_same(change):
    assert change(TOUR) != TOUR and summary(change(TOUR)) == summary(TOUR)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Zoe: See [it|Vaze].", "no object 'Vaze'. Did you mean 'Vase'?"),
        ("Benn: Hello.", "no agent 'Benn'. Did you mean 'Ben'?"),
        ("Scen: Two", "Did you mean 'Scene'?"),
        ("Scene Two", "Write it as 'Scene: Two'"),
        ("Ben: See [it|Vase.", "'[' has no ']'"),
        ("Ben: See [it|Vase|detial].", "Did you mean 'detail'?"),
        ("Ben: {wav} Hi.", "Did you mean 'wave'?"),
        ("Ben: {at Dor} Hi.", "no key location 'Dor'. Did you mean 'Door'?"),
        ("Ben: {to Ben} Hi.", "'Ben' is the speaker"),
        ("Ben:", "says nothing"),
        ("Stay: soon", "'soon' is not a number"),
        ("Stay: 1,000", "Write 1000 or 1.000"),
        ("Stay: -1", "from 0 to"),
        ("Next: Hal", "Did you mean 'Hall'?"),
        ("When: said hello", "Move it under 'Scene:'"),
        ("If: Ben notised Bell", "Did you mean 'noticed'?"),
        ("If: Ben noticed Vase", "'Vase' is no smart object. Tag it"),
        ("If: loudnes of Bell > 3", "Did you mean 'loudness'?"),
        ("If: smell of Bell > 3", "smell is text"),
        ("If: viewer noticed Bell", "the camera notices nothing"),
        ("Viewer: Why?", "the viewer is the camera"),
        ("Scene: HALL", "a scene 'HALL' already"),
    ],
)
def test_a_mistake_gives_its_line_and_a_suggestion(row, message):
    with pytest.raises(AuthoringError) as caught:
        play_of(f"Scene: Hall\r\n\r\nBen: Hello.\r\n{row}\r\n", **NAMES)
    assert str(caught.value).startswith("Line 4: ") and message in str(caught.value)


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Ada: Hello.\nBen\nHi there.", ["Ada: Hello.", "Ben: Hi there."]),
        ("Ada: Hello\nBEN\n(shyly)\nHi", ["Ada: Hello", "Ben: Hi"]),
        ("Ada: Hello :)\nben\nhi", ["Ada: Hello :)", "Ben: hi"]),
        ("Ada: I came with\nBen\nand a dog.", ["Ada: I came with Ben and a dog."]),
        ("Ada: We have\nApples\nPears", ["Ada: We have Apples Pears"]),
        ("Ada: Hello\n(she sits)\nBen: Hi", ["Ada: Hello", "Ben: Hi"]),
        ("Ada: A vase\n(from 1920)\nstood here.", ["Ada: A vase (from 1920) stood here."]),
        ("Ada: Cups etc. (and so on) are sold.", ["Ada: Cups etc. (and so on) are sold."]),
        ("Ada: Oh. :( Well. :) \\(Really.)", ["Ada: Oh. :( Well. :) (Really.)"]),
        ("Ada: (to herself) Look.\n[Vase]", ["Ada: Look.", "Ada: Vase"]),
        ("BEN\nLook: a vase.", ["Ben: Look: a vase."]),
        ("Guard (left): Halt!\nGuard (left)\nNow.", ["Guard (left): Halt!", "Guard (left): Now."]),
    ],
)
def test_names_and_directions_are_told_from_what_is_spoken(text, lines):
    play = play_of(text, agents=["Ada", "Ben", "Guard (left)"], objects=["Vase"])
    assert [f"{c.speaker}: {c.text}" for unit in play.clauses.values() for c in unit] == lines


def test_some_stage_directions_are_performed():
    play = play_of("ADA (to Ben)\n(beat)\nIt is (nods) mine. (Looks at vase.)", objects=["Vase"])
    ((clause,),) = play.clauses.values()
    assert (clause.text, clause.addressee, clause.pause) == ("It is mine.", "Ben", 1)
    assert [(g.direction.verb, g.target) for g in clause.gestures] == [
        ("NOD", ""),
        ("LOOK", "Vase"),
    ]


def test_any_verb_is_a_direction_and_one_that_takes_the_legs_is_a_clause_by_itself():
    text = "Ada: Hi {wave at Ben | hand: left} you. {sit on Vase | for: 2 s} Ah. {expression sad}"
    (clauses,) = play_of(f"{text} (Leaves.)", objects=["Vase"], smart=["Vase"]).clauses.values()
    assert [(each.text, each.is_action) for each in clauses] == [
        ("Hi you.", False),
        ("", True),
        ("Ah.", False),
    ]
    assert [astuple(g.direction) for each in clauses for g in each.gestures] == [
        ("WAVE", "Ben", 0, (("hand", 0),)),
        ("SIT", "Vase", 2, ()),
        ("EXPRESSION", "", 0, (("name", "SAD"),)),
    ]


@pytest.mark.parametrize(
    ("direction", "message"),
    [
        ("go too Vase", "Did you mean 'go to'|no direction 'go'"),
        ("go to", r"Write it as \{go to Vase\}"),
        ("wave | foot: left", "Wave has no 'foot'. It takes for, hand"),
        ("wave | hand: both", "hand is left or right"),
        ("nod | weight: 7", "from 0 to 1"),
        ("accompany Vase", "Accompany takes an agent, not 'Vase'"),
        ("wait Vase", r"Write it as \{wait\}"),
    ],
)
def test_a_direction_that_does_not_suit_its_verb_is_a_mistake(direction, message):
    with pytest.raises(AuthoringError, match=message):
        play_of(f"Ada: {{{direction}}} Hello.", objects=["Vase"])


def test_a_name_that_may_be_a_word_of_the_line_above_is_asked_about():
    with pytest.raises(AuthoringError, match="Line 2: 'Ben' may be the next speaker"):
        play_of("Ada: Hello\nBen\nI am here.")


def test_all_mistakes_are_listed_and_a_huge_text_is_refused():
    with pytest.raises(AuthoringError, match="lists 2 more") as caught:
        play_of("Al: a\nBen: b\nCy: c\nBen: [d]", **NAMES)
    assert [mistake[:6] for mistake in caught.value.mistakes] == ["Line 1", "Line 3", "Line 4"]
    with pytest.raises(AuthoringError, match="at most 200,000 characters"):
        read_screenplay("Ben: Hello.\n" * 20_000)


def test_names_that_differ_only_in_case_must_be_written_exactly():
    names = {"objects": ["vase", "Vase"]}
    assert play_of("Ada: [vase]", **names).targets == {"vase"}
    with pytest.raises(AuthoringError, match="could be"):
        play_of("Ada: [VASE]", **names)


@pytest.mark.slow
def test_damaged_screenplays_are_read_or_refused_and_never_crash():
    random, refused = np.random.default_rng(0), 0
    for _ in range(120):
        text = list(TOUR)
        for place in random.integers(len(text), size=3):
            text[place] = random.choice(["", "\n", *'[]{}|:"\\# ,', " and ", " not "])
        try:
            summary("".join(text))
        except AuthoringError as error:
            refused += str(error).startswith("Line ")
    assert 40 < refused < 120


@pytest.mark.parametrize(
    ("written", "fields"),
    [
        ("Ada has not noticed Bell", {"who": "Ada", "subject": "Bell", "negated": True}),
        ("knows of Bell", {"check": Check.KNOWS, "who": "", "subject": "Bell"}),
        ("viewer is near Door.", {"check": Check.NEAR, "who": "viewer", "subject": "Door"}),
        ("loudness of Bell>=60", {"relation": Relation.AT_LEAST, "subject": "Bell", "value": "60"}),
        ("smell of Cup of tea is not mint", {"subject": "Cup of tea", "negated": True}),
        ("smell of Cup", {"check": Check.PROPERTY, "relation": Relation.HOLDS}),
        ('said "near or not near"', {"text": "near or not near", "negated": False}),
        ("after 1.5 s", {"check": Check.AFTER, "value": 1.5}),
    ],
)
def test_preconditions_are_read(written, fields):
    (condition,) = read_precondition(written, "")
    assert {name: getattr(condition, name) for name in fields} == fields


def test_a_line_is_cut_only_where_the_speaker_may_have_to_wait():
    line = read_markup(
        r"Come. :) Now, [this|A] and [that|B] are \[old\]. {nod} [It|B] shines. {pause 2} "
        "And if you will all follow me next door, here is [more|C|detail]."
    )
    clauses = clauses_of(line)
    assert [clause.text for clause in clauses] == [
        "Come. :)",
        "Now, this and that are [old]. It shines.",
        "And if you will all follow me next door,",
        "here is more.",
    ]
    words = [c.text[m.first : m.last] for c in clauses for m in c.marks if m.name]
    assert words == ["this", "that", "It", "more"]


def test_words_are_tied_to_an_object_whatever_its_name():
    written = with_reference("{wave} A wave, [a|B] WAVE.", "wave", "x|[y]", detail=True)
    marked = read_markup(written)
    assert marked.text == "A wave, a WAVE." and marked.marks[1].name == "x|[y]"
    assert (marked.marks[1].first, marked.marks[1].sign.value) == (2, "detail")


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("WHO MADE IT", 0),
        ("who mad it?", 0),
        ("Tell me about the potters", 0),
        ("how old is this", 1),
        ("Quel âge a-t-il ?", 1),
        ("トイレはどこ", 2),
        ("What is the message?", 3),
        ("is it?", 3),
    ],
)
def test_a_typed_question_finds_its_answer(typed, answer):
    questions = ("Who made it? | potter", "How old is it? | age", "トイレはどこですか", "*")
    story = read_screenplay("".join(f"Question: {each}\nAda: So.\n" for each in questions))
    assert answer_to(typed, story.anytime) == answer
    assert answer_to(typed, story.anytime[:3]) == (answer if answer < 3 else None)


def test_the_manuals_example_is_a_sound_screenplay():
    page = Path(__file__).parents[3] / "docs/reference/screenplay.md"
    objects = ["Door", "Vase", "Rim", "Cat", "Till"]
    names = {"objects": objects, "smart": objects, "places": ["Entrance", "Yard"]}
    play = play_of(page.read_text("utf-8").split("```")[1], **names)
    assert [scene.name.text for scene in play.story.scenes] == ["Pottery", "Shop", "Kiln"]
    (clauses,) = play_of(page.read_text("utf-8").split("```")[3]).clauses.values()
    spoken = ["Welcome. This vase (our oldest) is Greek.", "It is lovely."]
    assert [clause.text for clause in clauses] == spoken
