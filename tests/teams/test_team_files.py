import json

import pytest

from fraglab.errors import UserError
from fraglab.teams.catalogue import BUILT_IN_TEAMS, find_team, write_team
from fraglab.teams.team import Team


@pytest.mark.parametrize("name", BUILT_IN_TEAMS)
def test_a_team_reads_back_as_it_was_written(name, tmp_path):
    write_team(tmp_path / "team.json", BUILT_IN_TEAMS[name])
    assert find_team(str(tmp_path)) == BUILT_IN_TEAMS[name]


def test_members_are_repeated_in_turn():
    members = [{"weapons": [value] * 584} for value in (0.1, 1 / 3)]
    team = Team(format_version=1, name="t", weapons="network", members=members)
    assert [team.member(seat).weapons[0] for seat in range(5)] == [0.1, 1 / 3, 0.1, 1 / 3, 0.1]


def text(**fields):
    return json.dumps({"format_version": 1, "name": "mine"} | fields)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not valid JSON"),
        (text()[:-5], "not valid JSON"),
        ("[]", "must hold one JSON object"),
        ("{}", "'format_version' is missing"),
        ('{"name": "a", "name": "b"}', "'name' is given twice"),
        (text(format_version=7), "format version 7"),
        (text(weapon="stock"), "Did you mean 'weapons'"),
        (text(weapons=["railgun"]), "no weapon 'railgun'. Did you mean 'rail'"),
        (text(weapons={}), "a list of weapons"),
        (text(leader=["AADD"]), "four words"),
        (text(items="network"), "lists nobody"),
        (text(weapons="network", members=[{"weapons": [1, 2]}]), "2 genes for 'weapons', not 584"),
        (text(items="network", members=[{"items": [float("nan")] * 571}]), "finite"),
        (text(name="a\x1b[2J"), "cannot be printed"),
    ],
    ids=range(14),
)
def test_a_broken_file_is_refused_with_its_cause(content, cause, tmp_path):
    (tmp_path / "mine.json").write_text(content)
    with pytest.raises(UserError, match=rf"mine\.json.*{cause}"):
        find_team(str(tmp_path / "mine.json"))
