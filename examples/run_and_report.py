"""What the command line does, from Python: evolve, go on, compare, and record a match."""

import fraglab

fraglab.evolve_ctf("runs/example", method="ga", generations=2, minutes=2, test_captures=5)
result = fraglab.resume("runs/example", generations=4)
print(f"Its report is {result['report']}")

standings = fraglab.tournament(["runs/example", "rush", "stock"], matches=2, minutes=5)
for team in standings["teams"]:
    print(f"{team['name']:15}{team['rating']:6.0f}")

fraglab.match("runs/example", "stock", matches=1, minutes=1, replay="runs/example.replay")
print(f"Its match is {fraglab.watch('runs/example.replay')}")
