"""Writing pictures as a GIF or an MP4."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import cache
from itertools import chain
from pathlib import Path
from types import ModuleType

from matplotlib import get_data_path
from PIL import ImageFont
from PIL.Image import Dither, Image, Quantize

from fraglab.extras import from_extra
from fraglab.files import atomic_write, temporary_folder
from fraglab.report.picture_files import check_path

FORMATS = (".gif", ".mp4")
FRAMES_A_SECOND = 20  # at most. A GIF's frames last whole hundredths of a second.
CAPTION, FONT_SIZE = 24, 13  # pixels


@cache
def caption_font() -> ImageFont.FreeTypeFont:
    """The plots' font. Pillow's own has no accents."""
    return ImageFont.truetype(Path(get_data_path(), "fonts/ttf/DejaVuSans.ttf"), FONT_SIZE)


def check_video_path(path: Path) -> None:
    check_path(path, FORMATS)
    if path.suffix.lower() == ".mp4":
        _ffmpeg()


def write_video(path: Path, pictures: Iterable[Image], frames_a_second: float) -> None:
    if path.suffix.lower() == ".mp4":
        _write_mp4(path, iter(pictures), frames_a_second)
        return
    first, *rest = map(_in_256_colours, pictures)
    with atomic_write(path) as file:
        duration = round(100 / frames_a_second) * 10
        first.save(file, "GIF", save_all=True, append_images=rest, duration=duration, loop=0)


def _in_256_colours(picture: Image) -> Image:
    """Median cut is exact if they are enough. If not, it loses the colours of small things."""
    method = Quantize.MEDIANCUT if picture.getcolors(256) else Quantize.FASTOCTREE
    return picture.quantize(method=method, dither=Dither.NONE)


def _ffmpeg() -> ModuleType:
    return from_extra("video", "imageio_ffmpeg", "An MP4")


def _write_mp4(path: Path, pictures: Iterator[Image], frames_a_second: float) -> None:
    first = next(pictures)
    with temporary_folder() as folder:  # ffmpeg gives some names a meaning of its own
        draft = folder / "video.mp4"
        writer = _ffmpeg().write_frames(draft, first.size, fps=frames_a_second, macro_block_size=2)
        with closing(writer):
            writer.send(None)
            for picture in chain([first], pictures):
                writer.send(picture.convert("RGB").tobytes())
        with atomic_write(path) as file:
            file.write(draft.read_bytes())
