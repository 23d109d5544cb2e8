"""Functions and Teams among a run's keywords, made into what its settings can hold."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from fraglab.agents.actions import DEFAULT_ACTIONS
from fraglab.agents.answers import name_of
from fraglab.api.arguments import listed
from fraglab.api.team import Team, inner_team
from fraglab.errors import UserError
from fraglab.files.functions import is_function_name, load_function
from fraglab.runs.given import Given, stand_in
from fraglab.teams.brain import InputArguments
from fraglab.teams.formulas.functions import fingerprint, formula_of
from fraglab.teams.formulas.values import FormulaError
from fraglab.teams.inputs import ARGUMENTS
from fraglab.teams.players import has_functions
from fraglab.teams.team import TeamSpec
from fraglab.training.adapt.run import START_FILE, opponent_file
from fraglab.training.evolve.own_fitness import FITNESS_ARGUMENTS, FitnessArguments
from fraglab.training.evolve.run import ANCESTOR_FILE, OPPONENT_FILE, pool_file
from fraglab.training.evolve.settings import DECISION_OF_SETTING

# By setting, in a run's folder.
FILE_OF_TEAM = {"opponent": OPPONENT_FILE, "team": START_FILE, "start": ANCESTOR_FILE}
FILES_OF_TEAMS = {"pool": pool_file, "opponents": opponent_file}


def without_code(
    options: Mapping[str, Any], folder: Path | None
) -> tuple[dict[str, Any], list[Given]]:
    """`folder` is that of a new run, which keeps a copy of each team that a file can hold."""
    fields, given = dict(options), []
    for name, value in options.items():
        if value is None:
            continue
        if name in DECISION_OF_SETTING:
            fields[name] = [_input(name, each) for each in _entries(value)]
        elif name == "fitness" and callable(function := _loaded(value)):
            given.append(_fitness(function))
            fields[name] = given[-1].text
        elif name in FILE_OF_TEAM:
            fields[name] = _team(name, value, folder and folder / FILE_OF_TEAM[name], given)
        elif name in FILES_OF_TEAMS:
            fields[name] = [
                _team(name, each, folder and folder / FILES_OF_TEAMS[name](number), given)
                for number, each in enumerate(_entries(value))
            ]
    return fields, given


def given_again(options: Mapping[str, Any]) -> list[Given]:
    """For a run that goes on."""
    _, given = without_code(options, None)
    for name, value in options.items():
        if value and all(each.setting != name for each in given):
            raise UserError(f"A run keeps its {name}. Only Python code has to be given again.")
    return given


def _entries(value: Any) -> list[Any]:
    return [value] if callable(value) else listed(value)  # a PyTorch module may be iterable too


def _loaded(value: Any) -> Any:
    return load_function(value) if isinstance(value, str) and is_function_name(value) else value


def _input(setting: str, value: Any) -> Any:
    if not callable(value := _loaded(value)):
        return value
    try:
        return formula_of(value, InputArguments, ARGUMENTS[DECISION_OF_SETTING[setting]])
    except FormulaError as error:
        raise UserError(f"'{setting}': {error}") from None


def _fitness(function: Callable[..., Any]) -> Given:
    try:
        return Given("fitness", formula_of(function, FitnessArguments, FITNESS_ARGUMENTS), None)
    except FormulaError:
        return Given("fitness", stand_in(name_of(function), fingerprint(function)), function)


def _team(setting: str, value: Any, copy: Path | None, given: list[Given]) -> Any:
    if not isinstance(value, Team) and not callable(_loaded(value)):
        return value
    if has_functions(team := inner_team(value)):
        given.append(Given(setting, stand_in(team.name, _fingerprint(team)), team))
    elif copy:
        given.append(Given(setting, str(copy.resolve()), team))
    else:
        return value
    return given[-1].text


def _fingerprint(team: TeamSpec) -> str:
    scripts = [(decision, script.function) for decision, script in sorted(team.scripts.items())]
    policies = [
        each and (each.act, each.observer.name, each.limits, each.frame_skip)
        for each in team.policies
    ]
    # Like the team's own defaults, this one is left out.
    actions = [each.actions for each in team.policies if each and each.actions != DEFAULT_ACTIONS]
    return fingerprint((team.model_dump_json(exclude_defaults=True), *scripts, *policies, *actions))
