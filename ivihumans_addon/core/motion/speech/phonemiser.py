"""Turn texts into IPA with the espeak-ng inside Piper's wheel. This file runs as a program.

espeak-ng changes the locale, and ends its process if the path to its data is long or, on
Windows, has accents. So it gets a process of its own, which works in that folder.
"""

import json
import sys
from importlib import import_module


def main() -> None:
    """Reads [language, texts], and writes each text's clauses: [IPA, mark, ends a sentence]."""
    sys.path.append(sys.argv[1])  # `piper` itself would load numpy and onnxruntime.
    bridge = import_module("espeakbridge")
    language, texts = json.load(sys.stdin)
    bridge.initialize(".")
    bridge.set_voice(language)
    print("\n" + json.dumps([bridge.get_phonemes(text) for text in texts]))


if __name__ == "__main__":
    main()
