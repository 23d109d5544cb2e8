"""An agent that learned to aim."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from fraglab.agents.vision.agent import AGENT_FILE, AimAgent, read_agent
from fraglab.matches.inference import mean_estimate, mean_interval
from fraglab.render.view import VIEW_WIDTH
from fraglab.report.charts import COLOURS
from fraglab.report.story import (
    Bar,
    Chart,
    Curve,
    Measure,
    Picture,
    Story,
    by_run,
    mean_curve,
    unfinished,
)
from fraglab.report.verdicts import LINES, ZERO, change
from fraglab.report.words import (
    METHODS,
    Block,
    TextTable,
    count_of,
    interval_in_words,
    mean_in_words,
)
from fraglab.training.vision.run import GENERATIONS_LOG, read_generations
from fraglab.training.vision.settings import VisionSettings

SIGHT = "owed_to_sight"  # only the paper's room measures it
HEADINGS = (
    "Run",
    "Test: kills a trial (95% interval)",
    "Training: the last population's kills",
    "Training: the enemy's speed by then",
    "Share of those owed to sight",
)
KILLS_A_TRIAL = Measure("kills a trial", is_share=False)
GENERATIONS = "generation (128 trials)"
KILLS = Chart("kills", "Kills in training, by the whole population", GENERATIONS, "kills a trial")
SPEED = Chart("enemy-speed", "The enemy's speed", GENERATIONS, "enemy's speed (% of its top)")


def tell(folder: Path, settings: VisionSettings, result: Mapping[str, Any] | None) -> Story:
    rows = read_generations(folder)
    played = result["generations"] if result else rows[-1].generation if rows else 0
    GENERATIONS_LOG.warn_of_gaps(folder, len(rows), played * settings.runs)
    runs = by_run([(row.run, row.generation, row.mean_kills, row.enemy_speed) for row in rows])
    story = tested(settings, result) if result else unfinished(_subject(settings), _so_far(runs))
    if runs:
        story.curves[KILLS] = [mean_curve(at, kills) for at, kills, _ in runs]
    if runs and settings.world == "arena":
        story.curves[SPEED] = [Curve(at, 100 * speed) for at, _, speed in runs]
    if (folder / AGENT_FILE).exists() and settings.retina != "blind":
        when = " when it looks straight ahead" * (settings.retina == "moving")
        caption = f"Where the agent looks. Each bar is a column of its retina{when}."
        story.pictures = [Picture("retina", caption, _draw_retina(read_agent(folder)))]
    return story


def tested(settings: VisionSettings, result: Mapping[str, Any]) -> Story:
    measure, means = KILLS_A_TRIAL, [r["test_kills"]["mean"] for r in result["runs"]]
    kills, random = (
        mean_estimate(result["test_kills"], means),
        mean_estimate(result["random_kills"]),
    )
    who = f"the agents of {len(means)} runs make" if len(means) > 1 else "the agent makes"
    sign, words = change(measure, random, kills)
    verdicts = {
        1: "It beats random play.",
        0: "It was not shown to beat random play.",
        -1: "It does worse than random play.",
    }
    answer = (
        f"After {count_of(result['generations'], 'generation')}, {who} {kills.value:.1f} kills a "
        f"trial in the test, against {random.value:.1f} for random play: {words}."
    )
    story = Story(_subject(settings), verdicts[sign], answer, details=tables(result))
    story.bars = {measure: [Bar("Random play", random, True), Bar("The evolved agent", kills)]}
    story.outcomes, story.key = (
        {measure: kills},
        f"The bars are a test afterwards, of the best agent alone. {LINES} {ZERO}",
    )
    if settings.world == "arena":
        story.key += (
            " In the test the enemy runs at full speed. In training it starts still and speeds up "
            "as the agents improve, so that curve may level off or fall while they learn."
        )
    story.runs = [
        {"run": n, "kills": run["test_kills"]["mean"]}
        | dict(zip(("low", "high"), run["test_kills"]["ci95"], strict=True))
        | {key: run[key] for key in run if key != "test_kills"}
        | {"random_kills": random.value}
        for n, run in enumerate(result["runs"], 1)
    ]
    return story


def _subject(settings: VisionSettings) -> str:
    eye = (
        "is blind"
        if settings.retina == "blind"
        else f"sees only pixels, through the {settings.retina} retina"
    )
    task = "to find and shoot a moving enemy as often as it can"
    if settings.world != "arena":
        task = "to shoot as many monsters as it can, in ViZDoom"
    return (
        f"Evolving an agent that {eye}, by {METHODS.get(settings.method, settings.method)}. "
        f"Its task in each trial is {task} (the room '{settings.room}')."
    )


def tables(result: Mapping[str, Any]) -> list[Block]:
    rows = [
        (
            n,
            mean_in_words(run["test_kills"]),
            f"{run['mean_kills']:.1f}",
            f"{run['enemy_speed']:.0%}",
            *(["-" if run[SIGHT] is None else f"{run[SIGHT]:.0%}"] if SIGHT in run else []),
        )
        for n, run in enumerate(result["runs"], 1)
    ]
    frames, seconds = result["frames"], result["play_seconds"]
    return [
        TextTable(HEADINGS[: len(rows[0])], rows),
        f"It played {frames:,} frames in {seconds:,.1f} s: {frames / seconds:,.0f} a second.",
    ]


def _so_far(runs: list[np.ndarray]) -> str:
    if not runs:
        return "No generation has been played yet."
    kills = mean_interval([float(run[1, -1]) for run in runs])
    interval = f" {interval_in_words(kills['ci95'], '.1f')}" if kills["ci95"] else ""
    done = count_of(int(runs[0][0, -1]), "generation")
    return f"After {done}, it makes {kills['mean']:.1f} kills a trial in training{interval}."


def _draw_retina(agent: AimAgent) -> Figure:
    figure = Figure((6.4, 3), dpi=200, layout="constrained")
    axes, (lefts, rights) = figure.subplots(), np.transpose(agent.blocks) - VIEW_WIDTH / 2
    axes.barh(range(1, len(lefts) + 1), rights - lefts, left=lefts, color=COLOURS[0])
    axes.axvline(0, color="black", lw=0.8, ls=":")
    axes.set(xlabel="from the centre of the view (pixels)", ylabel="column", yticks=(1, len(lefts)))
    axes.set_xlim(-VIEW_WIDTH / 2, VIEW_WIDTH / 2)
    return figure
