"""ViZDoom's scenarios as a Gallery. The agent has the scenario's own buttons."""

import os
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import numpy as np

from fraglab.errors import UserError
from fraglab.extras import from_extra
from fraglab.files import cache_folder
from fraglab.vision.brain import Action, Brain, react, seen_by
from fraglab.vision.retina import Frame, band_of
from fraglab.worlds.gallery import TRIAL_SECONDS, Glimpse, Score, Trial

TICS_A_SECOND = 35
USUAL_TICS = 4  # for which an action is held
PRESS = 1 / 3  # so that left, right and neither each get a third of an output's range
BUTTONS = {  # the output, its sign, and what it must exceed
    "TURN_LEFT": ("turn", 1, PRESS),
    "TURN_RIGHT": ("turn", -1, PRESS),
    "MOVE_LEFT": ("strafe", 1, PRESS),
    "MOVE_RIGHT": ("strafe", -1, PRESS),
    "ATTACK": ("fire", 1, 0.0),
}
# An episode of `basic` ends at its one kill, so a trial there goes on with the next.
TRIAL_TICS = {"basic": TRIAL_SECONDS * TICS_A_SECOND, "defend_the_center": None}


class DoomGallery:
    def __init__(self, scenario: str, engines: int, tics: int = USUAL_TICS) -> None:
        self._vizdoom = from_extra("doom", "vizdoom", "ViZDoom")
        self._scenario, self._tics = scenario, tics
        self.frames_a_second = TICS_A_SECOND / tics
        self._idle: SimpleQueue[Any] = SimpleQueue()
        self._games = [self._start() for _ in range(engines)]
        for game in self._games:
            self._idle.put(game)

    def play(self, trial: Trial) -> Score:
        kills = [kills for _, kills in self._frames(trial, trial.awake_brain())]
        return Score(kills[-1], len(kills))

    def film(self, trial: Trial, colour: bool) -> Iterator[Glimpse]:
        """It is grey, as the engine draws it for the agent."""
        brain = trial.awake_brain()
        for number, (frame, kills) in enumerate(self._frames(trial, brain), 1):
            yield Glimpse(frame, seen_by(brain), number / self.frames_a_second, kills)

    def close(self) -> None:
        for game in self._games:
            game.close()

    def _start(self) -> Any:
        vizdoom, game = self._vizdoom, self._vizdoom.DoomGame()
        game.load_config(str(Path(vizdoom.scenarios_path, f"{self._scenario}.cfg")))
        game.set_screen_resolution(vizdoom.ScreenResolution.RES_320X240)
        game.set_screen_format(vizdoom.ScreenFormat.GRAY8)
        game.set_window_visible(False)
        game.set_doom_config_path(os.devnull)
        home = cache_folder() / "doom"
        home.mkdir(parents=True, exist_ok=True)
        with chdir(home), self._reporting():  # the engine makes a folder wherever it starts
            game.init()
        return game

    def _frames(self, trial: Trial, brain: Brain) -> Iterator[tuple[Frame, int]]:
        """What the agent acted on, and its kills after that."""
        seeds, most_tics = np.random.default_rng(trial.seed), TRIAL_TICS[self._scenario]
        earlier_kills = kills = tics = 0
        with self._engine() as game, self._reporting():
            buttons = [BUTTONS[button.name] for button in game.get_available_buttons()]
            while not tics or tics < (most_tics or 0):
                game.set_seed(int(seeds.integers(1 << 31)))
                game.new_episode()
                while not game.is_episode_finished() and (not most_tics or tics < most_tics):
                    frame = game.get_state().screen_buffer
                    game.make_action(_pressed(react(brain, band_of(frame)), buttons), self._tics)
                    kills = int(game.get_game_variable(self._vizdoom.GameVariable.KILLCOUNT))
                    tics += self._tics
                    yield frame, earlier_kills + kills
                earlier_kills += kills

    @contextmanager
    def _engine(self) -> Iterator[Any]:
        game = self._idle.get()
        try:
            yield game
        finally:
            self._idle.put(game)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        vizdoom = self._vizdoom
        try:
            yield
        except (
            vizdoom.ViZDoomErrorException,
            vizdoom.ViZDoomIsNotRunningException,
            vizdoom.ViZDoomUnexpectedExitException,
        ) as error:
            raise UserError(f"ViZDoom stopped: {error}") from error


def _pressed(action: Action, buttons: list[tuple[str, int, float]]) -> list[bool]:
    return [sign * getattr(action, output) > least for output, sign, least in buttons]
