import os

from fraglab.worlds.doom.engine import Engine


def test_vizdoom_leaves_the_working_folder_alone(tmp_path, monkeypatch):
    """Even for a moment, since all threads share it."""
    monkeypatch.chdir(tmp_path)
    moves = []
    with monkeypatch.context() as patch:
        patch.setattr(os, "chdir", moves.append)
        engine = Engine("basic")
    try:
        assert engine.run(engine.game.get_state).screen_buffer.shape == (240, 320)
    finally:
        engine.close()
    assert not moves and not list(tmp_path.iterdir()) and tmp_path.samefile(".")
