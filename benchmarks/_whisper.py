"""Print what Whisper hears in each 16 kHz sound of an .npz. It runs in a Python of its own."""

import json
import sys

import numpy as np
from transformers import pipeline

if __name__ == "__main__":
    listen = pipeline("automatic-speech-recognition", "openai/whisper-base")
    how = {"language": "en", "num_beams": 1, "max_new_tokens": 40}
    sounds = (each.astype(np.float32) for each in np.load(sys.argv[1]).values())
    print(json.dumps([listen(each, generate_kwargs=how)["text"] for each in sounds]))
