"""Evolve a team's weapon choice with any ask/tell optimiser. This one is the cmaes library's."""

import numpy as np
from cmaes import SepCMA

import fraglab

with fraglab.TeamProblem("stock", learn=["weapons"], observation="rich", minutes=3) as problem:
    optimiser = SepCMA(mean=np.zeros(problem.genes), sigma=0.5, seed=1)
    for generation in range(8):
        genomes = [optimiser.ask() for _ in range(optimiser.population_size)]
        fitness = problem.fitness(genomes)
        optimiser.tell(list(zip(genomes, -fitness, strict=True)))  # it minimises
        print(f"Generation {generation + 1}: mean fitness {fitness.mean():.0f}")
    team = problem.team(np.mean(genomes, axis=0))

team.save("evolved.json")
ours, theirs = fraglab.match(team, "stock", matches=2)["teams"]
print(f"On fresh seeds it made {ours['frags']} frags to {theirs['frags']}. It is in evolved.json.")
