"""Draws the manual's plots into docs/pictures, from the tables beside this file."""

import csv
from itertools import groupby
from pathlib import Path

from matplotlib.figure import Figure

HERE = Path(__file__).parent
BLUE, RED, GREY = "#0072b2", "#d55e00", "#888888"  # Okabe and Ito's

# Where a name goes, in points from its dot, if the usual place is taken.
CROWDED = {
    "hydronex": (45, 2),
    "oacmpctf1": (50, 12),
    "czest2ctf": (-2, 30),
    "oa_ctf2": (0, 60),
    "oa_thor": (0, 42),
    "no-detours, czest2ctf": (0, 48),
    "no-detours, ps9ctf": (30, -22),
    "machinegun-only, oasago2": (14, 4),
    "rush, oasago1": (34, -2),
}


def read(name, **wanted):
    with (HERE / f"{name}.csv").open(encoding="utf-8") as file:
        return [row for row in csv.DictReader(file) if wanted.items() <= row.items()]


def save(figure, name):
    figure.savefig(HERE.parent / "pictures" / f"{name}.png", dpi=100)


def agreement(axes, rows, title, top, named=()):
    """A dot for each row: on the diagonal, the two worlds agree."""
    axes.plot([0, top], [0, top], color=GREY, linewidth=1)
    for row in rows:
        real, arena, is_miss = float(row["real"]), float(row["arena"]), row["miss"] == "yes"
        across, up = (float(row.get(f"{world}_ci95", 0)) for world in ("real", "arena"))
        colour, marker = (RED, "s") if is_miss else (BLUE, "o")
        axes.errorbar(real, arena, up, across, marker, color=colour, markersize=4, linewidth=0.8)
        if is_miss or row["map"] in named:
            point_out(axes, row, real, arena)
    axes.set(title=title, xlabel="real game", ylabel="arena", xlim=(0, top), ylim=(0, top))
    axes.set_aspect("equal")
    axes.spines[["top", "right"]].set_visible(False)


def point_out(axes, row, real, arena):
    text = f"{row['team']}, {row['map']}" if "team" in row else row["map"]
    offset = CROWDED.get(text, (-14, 12) if arena > real else (14, -12))
    line = {"arrowstyle": "-", "color": GREY, "linewidth": 0.5}
    style = {"ha": "right" if offset[0] < 0 else "left", "size": 9, "arrowprops": line}
    axes.annotate(text, (real, arena), offset, textcoords="offset points", **style)


def band(axes, top, part):
    axes.fill_between([0, top], [0, top * (1 - part)], [0, top * (1 + part)], color="#e8e8e8")


def frags_without_flags():
    figure = Figure((9.6, 3.5), layout="constrained")
    tops = {"duel": 5.5, "tdm": 30, "ffa": 30}
    for axes, (mode, top) in zip(figure.subplots(1, 3), tops.items(), strict=True):
        band(axes, top, 0.2)
        agreement(axes, read("arena-frags", mode=mode), f"{mode}: frags a minute", top)
    save(figure, "arena-frags")


def rates_with_flags():
    figure = Figure((9.6, 3.5), layout="constrained")
    tops = {"frags": 3400, "grabs": 300, "captures": 56}
    for axes, (measure, top) in zip(figure.subplots(1, 3), tops.items(), strict=True):
        named = ("oa_ctf2", "oa_thor") if measure == "captures" else ()
        if not named:
            band(axes, top, 0.25)
        agreement(axes, read("arena-flags", measure=measure), f"{measure} an hour", top, named)
    save(figure, "arena-flags")


def teams():
    figure = Figure((6.4, 5), layout="constrained")
    axes = figure.subplots()
    axes.fill_between([0, 105], [-12, 93], [12, 117], color="#e8e8e8")
    axes.axhline(50, color=GREY, linestyle=":")
    axes.axvline(50, color=GREY, linestyle=":")
    agreement(axes, read("arena-teams"), "Share of captures against stock (%)", 105)
    save(figure, "arena-teams")


def shares(name, group, label):
    """A row for each share, with its interval, under its group's name."""
    rows = read(name)
    figure = Figure((7, 1.2 + 0.21 * len(rows)), layout="constrained")
    axes, place, ticks = figure.subplots(), 0, {}
    for title, members in groupby(rows, lambda row: row[group]):
        for row in members:
            share, low, high = (float(row[key]) for key in ("share", "low", "high"))
            axes.errorbar(share, place, xerr=[[share - low], [high - share]], fmt="o", color=BLUE)
            ticks[place] = f"{title}: {row[label]}"
            place += 1
        place += 0.7
    axes.axvline(50, color=GREY)
    axes.set_yticks(list(ticks), list(ticks.values()), size=9)
    axes.set(xlabel="share of points (%), with its 95% interval", ylim=(place - 0.7, -1))
    axes.grid(axis="x", color="#e8e8e8")
    axes.spines[["top", "right"]].set_visible(False)
    save(figure, name)


def champion():
    figure = Figure((7, 6), layout="constrained")
    axes, rows = figure.subplots(), read("champion-flags")
    places = [number + number // 5 * 0.7 for number in range(len(rows))]  # five maps to a test
    for world, look in {
        "real": {"marker": "o", "color": BLUE, "label": "real game"},
        "arena": {"marker": "x", "color": RED, "label": "arena"},
    }.items():
        axes.scatter([float(row[world]) for row in rows], places, **look)
    axes.axvline(50, color=GREY)
    axes.set_yticks(places, [f"{row['test']}: {row['map']}" for row in rows], size=9)
    axes.set(xlabel="share of captures (%)", ylim=(places[-1] + 1, -1), axisbelow=True)
    axes.grid(color="#e8e8e8")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    save(figure, "champion")


if __name__ == "__main__":
    frags_without_flags()
    rates_with_flags()
    teams()
    champion()
    shares("bakkes-grid", "factor", "value")
    shares("adaptation-maps", "group", "map")
