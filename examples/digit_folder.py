"""Writes scikit-learn's handwritten digits as an image folder, with one image in twenty in the wrong class.

Usage: python examples/digit_folder.py FOLDER
"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.datasets import load_digits

digits = load_digits()
for index, (pixels, digit) in enumerate(zip(digits.images[:600], digits.target[:600], strict=True)):
    label = digit if index % 20 else (digit + 1 + index % 9) % 10
    folder = Path(sys.argv[1], str(label))
    folder.mkdir(parents=True, exist_ok=True)
    Image.fromarray((255 - pixels * 15.9).astype(np.uint8)).save(folder / f"{index:03}.png")
