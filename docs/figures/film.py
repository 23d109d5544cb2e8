"""Films the README's GIF: a match's busiest eight seconds, through the learned player's eyes."""

from collections import deque
from pathlib import Path

import gymnasium
import numpy as np
from PIL import Image, ImageDraw, ImageFont

import fraglab
import fraglab.envs

GIF = Path(__file__).parents[1] / "pictures/learned.gif"
WIDTH, HEIGHT, CAPTION = 512, 256, 22
STEP_MS, STEPS = 100, 80  # a step is one decision
LATE_STEPS = 2  # the picture is as late as the player's limits make it
ENEMY, WELL_SEEN = 8, 150  # the camera's label, and pixels of it
GAME = {"map": "bastion", "red": "learned", "size": 6, "opponent_skill": 5, "minutes": 2}


def moments():
    """It plays by its senses, so a twin of its match, given the same actions, holds the camera."""
    player = fraglab.Policy("learned")
    game = GAME | {"actions": player.actions, "limits": player.limits}
    env = gymnasium.make("fraglab/Tdm-v0", observation=player.observer, **game)
    twin = gymnasium.make("fraglab/Tdm-v0", observation=f"camera:{WIDTH}x{HEIGHT},labels", **game)
    (senses, _), _, is_over = env.reset(seed=1), twin.reset(seed=1), False
    history = deque(maxlen=LATE_STEPS + 2)
    while not is_over:
        [action] = player([senses])
        senses, reward, _, is_over, info = env.step(action)
        view, _, _, _, twins_info = twin.step(action)
        assert info["stats"] == twins_info["stats"]
        history.append(info["stats"])
        if len(history) < history.maxlen:
            continue
        before, shown, *_ = history
        has_hit = shown["damage_dealt"] > before["damage_dealt"]
        interest = ((view["labels"] == ENEMY).sum() > WELL_SEEN) + 20 * reward
        yield captioned(view["screen"], shown["frags"], has_hit), interest


def captioned(view, frags, has_hit):
    picture = Image.new("RGB", (WIDTH, HEIGHT + CAPTION))
    picture.paste(Image.fromarray(view))
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(14)
    pen.circle((WIDTH / 2, HEIGHT / 2), 9 if has_hit else 4, None, "red" if has_hit else "white", 2)
    pen.text((8, HEIGHT + 3), "learned, against the game's bots (orange)", font=font)
    pen.text((WIDTH - 8, HEIGHT + 3), f"frags: {frags}", font=font, anchor="ra")
    return picture.quantize(48, Image.Quantize.FASTOCTREE)


if __name__ == "__main__":
    pictures, interest = zip(*moments(), strict=True)
    first = np.convolve(interest, np.ones(STEPS), "valid").argmax()
    opening, *rest = pictures[first : first + STEPS]
    opening.save(GIF, save_all=True, append_images=rest, duration=STEP_MS, loop=0)
