"""A picture of the bots' tracks over the map, from above."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from fraglab.errors import UserError
from fraglab.files import atomic_write
from fraglab.game.rules import BOX_MIN, Side
from fraglab.navigation.grid import SPACING
from fraglab.worlds.arena.level import Level
from fraglab.worlds.arena.level_cache import load_level
from fraglab.worlds.arena.tracks import SAMPLE_MS, Tracks, record_tracks
from fraglab.worlds.world import Fixture

FORMATS = (".png", ".svg", ".pdf")
SIDE_COLOURS = ("#D55E00", "#0072B2")  # Okabe and Ito's, which colour-blind readers can tell apart
FLOOR_COLOURS = LinearSegmentedColormap.from_list("floor", ["#ededed", "#a6a6a6"])
LONGEST_STRIDE = 200.0  # anything longer is a teleport
WIDTH_INCHES = 11.0


def draw_tracks(path: Path, fixture: Fixture) -> None:
    _check_path(path)
    level = load_level(fixture.map)
    tracks = record_tracks(level, fixture)
    teams = " against ".join(
        f"{entry.team.name} ({entry.side.name.lower()})" for entry in fixture.entries
    )
    floor, extent = _floor_heights(level)
    shape = float(np.clip((extent[3] - extent[2]) / (extent[1] - extent[0]), 0.3, 1.1))
    figure = Figure((WIDTH_INCHES, 0.8 * WIDTH_INCHES * shape + 1.3), dpi=130, layout="compressed")
    axes = figure.add_subplot(xlabel="x (map units)", ylabel="y (map units)")
    minutes = len(tracks.origins) * SAMPLE_MS / 60_000
    axes.set_title(f"{fixture.map.name}: {teams}, {minutes:.3g} min", parse_math=False)
    image = axes.imshow(
        floor, FLOOR_COLOURS, extent=extent, origin="lower", interpolation="nearest"
    )
    if np.nanmax(floor) - np.nanmin(floor) > 1:
        figure.colorbar(image, label="height of the top floor (map units)", shrink=0.7)
    for side in Side:
        _draw_side(axes, level, tracks, side)
    keys = [
        Line2D([], [], color=SIDE_COLOURS[side], lw=1, label=side.name.lower()) for side in Side
    ]
    keys += [
        Line2D([], [], color="black", lw=2, label="carrying a flag"),
        Line2D([], [], color="black", ls="", marker="x", label="death"),
        Line2D([], [], color="black", ls="", marker="*", ms=12, label="flag stand"),
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys), frameon=False)
    with atomic_write(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower())


def _check_path(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise UserError(f"Cannot draw {path}: a picture's name ends in {', '.join(FORMATS)}.")
    if not path.parent.is_dir():
        raise UserError(f"Cannot draw {path}: the folder {path.parent} does not exist.")


def _floor_heights(level: Level) -> tuple[np.ndarray, tuple[float, float, float, float]]:
    grid = level.routes.grid
    origins = grid.nodes.numpy["origin"][grid.nodes.numpy["hub"] >= 0]
    corner = np.array([grid.corner.x, grid.corner.y])
    cells = ((origins[:, :2] - corner) // SPACING).astype(int)
    first, end = cells.min(axis=0) - 2, cells.max(axis=0) + 3
    heights = np.full((end - first)[::-1], np.nan)
    np.fmax.at(heights, tuple((cells - first).T[::-1]), origins[:, 2] + BOX_MIN.z)
    (left, bottom), (right, top) = corner + first * SPACING, corner + end * SPACING
    return heights, (left, right, bottom, top)


def _draw_side(axes: Axes, level: Level, tracks: Tracks, side: Side) -> None:
    colour, is_ours = SIDE_COLOURS[side], tracks.sides == side
    points, carrying = tracks.origins[:, is_ours, :2], tracks.carrying[1:, is_ours]
    strides = np.stack([points[:-1], points[1:]], axis=2)
    walked = np.linalg.norm(points[1:] - points[:-1], axis=2) < LONGEST_STRIDE
    for drawn, width, alpha in ((walked & ~carrying, 0.4, 0.3), (walked & carrying, 1.6, 0.9)):
        lines = LineCollection(
            list(strides[drawn]), colors=colour, lw=width, alpha=alpha, rasterized=True
        )
        axes.add_collection(lines, autolim=False)
    deaths = points[:-1][~np.isnan(points[:-1, :, 0]) & np.isnan(points[1:, :, 0])]
    axes.plot(*deaths.T, "x", color=colour, ms=4, mew=0.8, scalex=False, scaley=False)
    flag = level.items[side].origin
    axes.plot(
        flag.x, flag.y, "*", color=colour, mec="white", ms=22, zorder=5, scalex=False, scaley=False
    )
