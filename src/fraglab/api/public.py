"""Every public name. What is here must keep working in every later release."""

from fraglab.api.listing import list_maps as list_maps
from fraglab.api.listing import list_teams as list_teams
from fraglab.api.playing import evaluate as evaluate
from fraglab.api.playing import match as match
from fraglab.api.playing import serve as serve
from fraglab.api.playing import tournament as tournament
from fraglab.api.problem import TeamProblem as TeamProblem
from fraglab.api.runs import adapt as adapt
from fraglab.api.runs import evolve_ctf as evolve_ctf
from fraglab.api.runs import evolve_vision as evolve_vision
from fraglab.api.runs import reproduce as reproduce
from fraglab.api.runs import resume as resume
from fraglab.api.showing import film as film
from fraglab.api.showing import watch as watch
from fraglab.api.showing import write_report as write_report
from fraglab.api.team import Team as Team
from fraglab.errors import UserError as UserError
from fraglab.game.items import Category as Category
from fraglab.game.weapons import Weapon as Weapon
from fraglab.teams.observation import FlagState as FlagState
from fraglab.teams.observation import Item as Item
from fraglab.teams.observation import Role as Role
from fraglab.teams.observation import Situation as Situation
from fraglab.teams.observation import Squad as Squad
from fraglab.teams.observation import Teammate as Teammate
