"""Real neural voices for tests, lines to say in them, and a check of lips that uses no model."""

import os
import tempfile
from pathlib import Path

import numpy as np
from ivihumans.ivihumans_addon.core.motion.speech.phones import BILABIALS, VOWELS, Phone
from ivihumans.ivihumans_addon.core.packs.piper import PIPER
from ivihumans.ivihumans_addon.core.packs.store import Store

KEPT = Path(os.environ.get("IVIHUMANS_TEST_VOICES") or Path(tempfile.gettempdir(), "piper-voices"))
LINES = [
    "Good morning, and welcome to the museum.",
    "Please follow me into the main hall.",
    "This bridge was built by hand from local stone.",
    "Could you tell me where the nearest lift is?",
    "The meeting has been moved to Thursday afternoon.",
    "I brought the drawings that you asked for.",
    "Mind the step on your way down to the garden.",
    "We should leave before the rain gets any worse.",
    "Nobody has lived in this house since the war.",
    "Would you like some coffee while you wait?",
    "The kitchen opens onto a small private terrace.",
    "My brother keeps bees on the roof of his shop.",
    "Excuse me, is anybody sitting here?",
    "All passengers should go to the gate now.",
    "She painted these flowers in a single summer.",
    "It was a pleasure to finally meet you.",
    "The windows face south, so the rooms stay warm.",
    "Put the blue folder back on my desk, please.",
    "I think we took a wrong turn at the market.",
    "Children must be with an adult at all times.",
    "How much does a ticket to the airport cost?",
    "The doctor will see you in a few minutes.",
    "Look up, and you can see the original ceiling.",
    "Somebody left a brown bag beside the fountain.",
    "Our train is late again, and I am getting hungry.",
    "Thank you all for coming at such short notice.",
    "The library is closed for repairs until spring.",
    "Why did you never mention this problem before?",
    "Keep to the left, and hold on to the rail.",
    "That is the end of our tour, so enjoy your evening.",
]


def store_with(*names):
    """They are downloaded from their makers once, and kept. With no names, all on offer."""
    for pack in PIPER.offered:
        if pack.name in names or not names:
            Store(KEPT, PIPER).fetch(pack, lambda *_: None)
    return KEPT


def phones_right(line, late=0.0):
    """For each s or sh, whether it hisses at its middle; for a vowel, whether it is loud and does
    not; for a p, b or m, whether the sound above 500 Hz has dropped."""
    samples, rate = line.audio.samples[:, 0], line.audio.rate
    size = rate // 50
    hertz, padded = np.fft.rfftfreq(size, 1 / rate), np.pad(samples, rate)

    def levels(time):
        piece = padded[round((1 + time) * rate) - size // 2 :][:size]
        power = np.abs(np.fft.rfft(piece * np.hanning(size))) ** 2 + 1e-12
        bands = ((500, 3000), (3000, 11000), (80, 3000))
        return [10 * np.log10(power[(hertz > a) & (hertz < b)].sum()) for a, b in bands]

    loud = np.percentile([levels(time)[0] for time in np.arange(0, line.seconds, 0.02)], 90)
    right = []
    for phone, middle in zip(line.phones, (line.edges[:-1] + line.edges[1:]) / 2, strict=True):
        mouth, hiss, voice = levels(middle + late)
        if phone in (Phone.S, Phone.SH):
            right.append(hiss > voice - 10)
        elif phone in VOWELS:
            right.append(mouth > loud - 22 and hiss < voice - 3)
        elif phone in BILABIALS:
            right.append(mouth < loud - 12)
    return right
