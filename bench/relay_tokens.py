"""Refits the estimate in `reasoners/model/wire.py` to o200k_base, which `tiktoken` may download.

`python -m bench.relay_tokens DIR` reads the requests that `bench.relay` left in a folder.
"""

import sys
from pathlib import Path

import numpy as np
import tiktoken

from core.files import read_text
from reasoners.model import wire


def main() -> None:
    encoding = tiktoken.get_encoding("o200k_base")
    texts = [
        part for file in Path(sys.argv[1]).glob("*.request.md") for part in read_text(file).split("\n=====")
    ]
    counted = np.array([len(encoding.encode_ordinary(text)) for text in texts])
    kinds = np.array([wire.kinds_of_character(text) for text in texts])
    print("Tokens per Hangul, digit and other character:", np.linalg.lstsq(kinds, counted)[0].round(2))
    print(f"Today's estimate is {sum(map(wire.tokens, texts)) / counted.sum():.2f} of the count")


if __name__ == "__main__":
    main()
