"""The commands. Each is loaded when it is called, so that listing them need not wait for Numba."""

import inspect
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup
from typer.main import get_group

# Each has a module here, with a function of its name or else an `app` of its subcommands.
COMMANDS = {
    "evolve": "Evolve bots.",
    "train": "Train a whole player, which moves and aims by itself.",
    "adapt": "Let a leader learn its team's roles during play (Bakkes 2003).",
    "resume": "Continue a run, with the same result as if it had never stopped.",
    "match": "Play two teams against each other.",
    "evaluate": "Test a team in the real game, map by map, beside the arena's prediction.",
    "tournament": "Play every team against every other, and rate them.",
    "report": "Write a page about a run, or one that compares several.",
    "watch": "Open a replay in the browser, or make a video of it.",
    "film": "Film a trial of a vision agent: its view, beside what its retina sees.",
    "reproduce": "Run a paper's whole protocol.",
    "serve": "Host a real server, where people play with and against bots.",
    "control": "Ask a running server how it stands, or change its map or its bots.",
    "play": "Play against a team yourself, log each game, and compare opponents.",
    "maps": "List the maps, and the modes that each can host.",
    "teams": "List the built-in teams.",
    "doctor": "Show what the real game needs, what was found, and how to get the rest.",
    "calibrate": "Play the same matches in the arena and in the real game, and compare them.",
    "bench": "Measure speed beside the real game's and ViZDoom's, start-up time and memory.",
}


class LazyCommands(TyperGroup):
    def __init__(self, **details: Any) -> None:
        super().__init__(**details)
        for name, summary in COMMANDS.items():
            self.add_command(TyperCommand(name, help=summary))

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, _, rest = super().resolve_command(ctx, args)
        return name, load_command(str(name)), rest


def load_command(name: str) -> Any:
    module, holder = import_module(f"fraglab.cli.{name}"), typer.Typer(add_completion=False)
    if hasattr(module, "app"):
        holder.add_typer(module.app, name=name, help=COMMANDS[name])
    else:
        function = getattr(module, name)
        holder.command(help=f"{COMMANDS[name]}\n\n{inspect.getdoc(function) or ''}")(function)
    return get_group(holder).commands[name]
