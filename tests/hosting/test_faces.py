import pytest

from fraglab.errors import UserError
from fraglab.hosting.faces import cast_of
from fraglab.teams.catalogue import find_team
from fraglab.worlds.engine.install import find_data
from tests.support.engines import eventually
from tests.support.servers import kept

pytestmark = pytest.mark.usefixtures("real_game")


def listed(folder, text):
    (path := folder / "bots.toml").write_text(text)
    return path


def test_every_bot_is_marked_and_no_name_holds_another():
    faces = list(cast_of(find_data("openarena", []), None).values())
    names = [face.name.lower() for face in faces]
    assert len(faces) == 24
    assert all(face.marked.startswith("[BOT] ") for face in faces)
    assert sum(one in other for one in names for other in names) == len(names)
    assert len({face.model.partition("/")[0] for face in faces[:12]}) == 12


def test_an_owners_bots_have_their_names_models_and_skills(tmp_path):
    text = """bots = [
        { name = "^3Old  Tom", model = "penguin", skill = "beginner" },
        { name = "Liz", skill = 1 },
        { name = "Ace", model = "sarge/indigo", skill = 3.5 },
    ]"""
    teams = find_team("learned"), find_team("stock")
    with kept(teams, bots=listed(tmp_path, text), size=2, rcon_password="x") as server:

        def models():
            return {c.name: c.details["model"] for c in server.keeper.server.clients}

        wanted = {
            "Old Tom": "penguin",
            "Liz": "arachna",
            "Ace": "sarge/indigo",
            "Angelyss": "angelyss",
        }
        eventually(lambda: models() == {f"[BOT] {name}": model for name, model in wanted.items()})
        server.rcon("g_spSkill 5")
        eventually(lambda: server.skills().get("[BOT] Angelyss") == "the game's, skill 5")
        skills = [server.skills()[f"[BOT] {name}"] for name in ("Old Tom", "Liz", "Ace")]
        assert skills == ["skill 2", "the game's, skill 1", "skill 3.5"]


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ('{ name = "a;quit" }', "cannot take the character ';'"),
        ('{ name = "a//b" }', "no '//'"),
        ('{ name = "^1" }', "write a name"),
        (f'{{ name = "{"x" * 26}" }}', "room for 25 characters"),
        ('{ name = "Tom" }, { name = "^2tom" }', "two bots called Tom"),
        ('{ name = "Tom", model = "pengiun" }', "Did you mean 'penguin'"),
        ('{ name = "Tom", skill = 6 }', "a number from 0 to 5"),
        ('{ name = "Tom", skil = 3 }', "Did you mean 'skill'"),
    ],
)
def test_a_mistake_in_the_list_is_named(entries, cause, tmp_path):
    with pytest.raises(UserError, match=cause):
        cast_of(find_data("openarena", []), listed(tmp_path, f"bots = [{entries}]"))
