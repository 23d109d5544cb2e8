"""Users' text in Matplotlib's figures, and figures as files."""

import unicodedata
import warnings
from io import BytesIO

from matplotlib.figure import Figure

UNDRAWABLE = ("Cc", "Cs")  # control characters, and the bytes of a file name that are not UTF-8


def literal(text: str) -> str:
    """What Matplotlib draws as `text`. Its `parse_math=False` does not reach text that wraps."""
    shown = ("\ufffd" if unicodedata.category(c) in UNDRAWABLE and c != "\n" else c for c in text)
    return "".join(shown).replace("$", r"\$")


def image_of(figure: Figure, file_format: str, is_cropped: bool = False) -> bytes:
    image = BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name in another script
        figure.savefig(image, format=file_format, bbox_inches="tight" if is_cropped else None)
    return image.getvalue()
