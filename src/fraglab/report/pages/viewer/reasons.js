// Why a bot acts as it does, as the inspector's columns.

const GOAL_REACH = 72; // map units. A goal this near to something is that thing
const MOST_BARS = 9;
const NOT_BY_NETWORK = {
  stock: "It chooses as the game's own bots do.",
  ranking: "It follows a written ranking.",
  script: "It asks a Python function.",
  "no-detours": "It makes no detours.",
};
const LACKS = {
  "not held": "it has none",
  "no ammo": "it has no ammunition for it",
  "usable only since": "it could not fire one when it last chose",
  "not held or empty": "it had none, or no ammunition",
};

// Named after whatever is there.
function goalInWords(replay, goal, { time, players, followed }, otherwise) {
  const stands = replay.stands.filter(Boolean).map((stand) => ({ ...stand, name: `${stand.name}'s stand` }));
  const fixtures = replay.spots.filter((spot) => spot.changes[0] <= replay.moment_ms);
  const others = players.filter((other) => other !== followed && other.isAlive);
  const [thing] = [...stands, ...replay.itemsAt(time), ...fixtures, ...others]
    .filter((each) => distance(each, goal) < GOAL_REACH)
    .sort((a, b) => distance(a, goal) - distance(b, goal));
  return `${thing?.name ?? otherwise}, ${unitsAway(followed, goal)}`;
}

class Reasons {
  constructor(replay) {
    Object.assign(this, { replay, thoughts: new Thoughts(replay) });
  }

  columns(instant) {
    const [{ replay }, player] = [this, instant.followed];
    const { weapons, items, isDetour } = this.thoughts.at(player.number, instant.time);
    const goal = { x: player.goal_x, y: player.goal_y, z: player.goal_z };
    const isDeclined = items.length && !items.some((item) => item.isChosen);
    const facts = {
      ...(replay.facts.has_flags && { Order: player.orderName || "none from a leader of ours" }),
      Doing: player.activity ? replay.names.activities[player.activity] : "not told by the real game",
      Goal: player.has_goal ? goalInWords(replay, goal, instant, "a place") : "none",
      ...(weapons.length && { Weapon: this.#whyThatWeapon(weapons) }),
    };
    const offer = this.#bars(items.length ? `Item scores: last ${isDetour ? "detour" : "errand"}` : "Item scores", items, player.team.items);
    if (isDeclined) offer.firstChild.after(element("p", "faint", "Declined: none is above 0."));
    return [termList(facts), this.#bars("Weapon scores: last choice", weapons, player.team.weapons), offer];
  }

  #whyThatWeapon(weapons) {
    const [best, chosen] = [weapons[0], weapons.find((weapon) => weapon.isChosen)];
    if (!chosen) return "none of these";
    if (!best.lack) return `${weaponName(chosen.name)}, which scored best`;
    return `${weaponName(chosen.name)}, the best that it could fire. The ${weaponName(best.name)} scored higher, but ${LACKS[best.lack]}.`;
  }

  #bars(heading, choices, rule) {
    const [best, worst] = [choices[0]?.score, choices.at(-1)?.score];
    const bars = choices.slice(0, MOST_BARS).map(({ name, score, isChosen, lack }) => {
      const bar = element("div", "bar", element("span", "", name), element("em", "", isChosen ? "chosen" : lack), score.toFixed(2));
      bar.classList.toggle("chosen", isChosen);
      bar.classList.toggle("unusable", Boolean(lack));
      bar.style.setProperty("--part", `${best > worst ? 8 + (92 * (score - worst)) / (best - worst) : 100}%`);
      return bar;
    });
    const unasked = this.thoughts.count ? "Its network has not been asked yet in this life." : "This replay has no scores of its network.";
    const note = element("p", "faint", NOT_BY_NETWORK[rule] ?? unasked);
    return element("div", "scores", element("h2", "", heading), ...(bars.length ? bars : [note]));
  }
}
