import json

import pytest

from fraglab.errors import UserError
from fraglab.teams.catalogue import BUILT_IN_TEAMS, find_team, write_team
from fraglab.teams.team import TeamSpec


@pytest.mark.parametrize("name", BUILT_IN_TEAMS)
def test_a_team_reads_back_as_it_was_written(name, tmp_path):
    write_team(tmp_path / "team.json", BUILT_IN_TEAMS[name])
    found, team = find_team(str(tmp_path)), BUILT_IN_TEAMS[name]
    assert found.with_policies(team.policies) == team
    assert [(p.observer, p.actions, p.limits) for p in found.policies] == [
        (p.observer, p.actions, p.limits) for p in team.policies
    ]


def test_members_are_repeated_in_turn():
    members = [{"weapons": [value] * 584} for value in (0.1, 1 / 3)]
    team = TeamSpec(format_version=1, name="t", weapons="network", members=members)
    assert [team.member(seat).weapons[0] for seat in range(5)] == [0.1, 1 / 3, 0.1, 1 / 3, 0.1]


@pytest.mark.parametrize(
    "name", ["\U0001f469\u200d\U0001f4bb", "\u0645\u06cc\u200c\u0631", "a\xa0b"]
)
def test_a_name_may_have_joined_emoji_and_other_scripts_joiners(name, tmp_path):
    (tmp_path / "team.json").write_text(text(name=name))
    assert find_team(str(tmp_path)).name == name


def test_an_accent_is_the_same_however_it_was_typed():
    assert TeamSpec(format_version=1, name="e\u0301lite").name == "\xe9lite"


def test_a_path_may_start_at_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "mine.json").write_text(text())
    assert find_team("~/mine.json").name == "mine"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_names_the_encoding(encoding, tmp_path):
    (tmp_path / "team.json").write_text('\ufeff{"format_version": 1, "name": "é"}', encoding)
    assert find_team(str(tmp_path)).name == "é"


def text(**fields):
    return json.dumps({"format_version": 1, "name": "mine"} | fields)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not valid JSON: it is empty"),
        (text()[:-5], "not valid JSON"),
        ("// mine\n" + text(), "line 1 has a comment"),
        ('{"name": "a", /* mine */\n"items": "stock"}', "line 1 has a comment"),
        ('{"name": "a",\n}', "a comma follows the last item"),
        ('{"weapons": ["rail", ]}', "a comma follows the last item"),
        ("```json\n" + text(), "in '```json'"),
        ("[]", "must hold one JSON object"),
        ("{}", "'format_version' is missing"),
        ('{"name": "a", "name": "b"}', "'name' is given twice"),
        (text(format_version=7), "format version 7"),
        (text(weapon="stock"), "Did you mean 'weapons'"),
        (text(weapons=["railgun"]), "no weapon 'railgun'. Did you mean 'rail'"),
        (text(weapons={}), "a list of weapons"),
        (text(weapons="stock."), "best first, not 'stock.'"),
        (text(leader=["AADD"]), "four words"),
        (text(items="network"), "lists nobody"),
        (text(weapons="network", members=[{"weapons": [1, 2]}]), "2 genes for 'weapons', not 584"),
        (text(items="network", members=[{"items": [float("nan")] * 571}]), "finite"),
        (text(name="a\x1b[2J"), "cannot be printed"),
        (text(name="a\u202eb"), "cannot be printed"),
    ],
    ids=range(21),
)
def test_a_broken_file_is_refused_with_its_cause(content, cause, tmp_path):
    (tmp_path / "mine.json").write_text(content)
    with pytest.raises(UserError, match=rf"mine\.json.*{cause}"):
        find_team(str(tmp_path / "mine.json"))
