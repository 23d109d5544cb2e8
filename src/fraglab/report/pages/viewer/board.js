// The score, the flags and the scoreboard.

class Board {
  #eventCount = -1;
  #flags;

  constructor(replay, onSelect) {
    this.replay = replay;
    this.rows = replay.players.map((player) => {
      const badge = element("span", player.isPerson ? "badge person" : "badge");
      badge.dataset.number = player.badge;
      const flag = inColourOf({ colour: replay.facts.colours.sides[1 - player.side] }, element("i", "pennant"));
      flag.title = "It has the flag";
      const cells = Array.from({ length: 6 }, () => element("td"));
      const row = inColourOf(player, element("tr", "", element("td", "", badge, flag, nameTag(player)), ...cells));
      row.title = `${player.name}, ${whatItIs(player)}`;
      row.addEventListener("click", () => onSelect(player.number));
      return row;
    });
    byId("board").tBodies[0].append(...this.rows);
  }

  show({ time, players, followed, isPlaying }) {
    const [events, { has_flags }] = [this.replay.eventsUpTo(time), this.replay.facts];
    if (events.length !== this.#eventCount) this.#count(events);
    this.#eventCount = events.length;
    if (has_flags) this.#showFlags(time, players);
    // No row moves from under the pointer by itself.
    else if (!(isPlaying && byId("board").matches(":hover"))) this.#rank();
    for (const player of players) {
      const [row, { frags, deaths, captures, score }] = [this.rows[player.number], this.counts[player.number]];
      const health = player.isAlive ? player.health : player.isAway ? "away" : "dead";
      const texts = [this.#role(player), player.isAlive ? player.weaponName : "", health, frags, deaths, has_flags ? captures : score];
      texts.forEach((text, column) => setText(row.cells[1 + column], text));
      row.classList.toggle("dead", health === "dead");
      row.classList.toggle("away", player.isAway);
      row.classList.toggle("carrier", player.isAlive && Boolean(player.carrying));
      row.classList.toggle("followed", player === followed);
    }
  }

  #role({ isPerson, policy, orderName, team }) {
    if (isPerson) return "person";
    if (!this.replay.facts.has_flags) return team.name;
    return policy ? "policy" : orderName || "none";
  }

  #showFlags(time, players) {
    const items = this.replay.itemsAt(time);
    const lines = this.replay.teams.map(({ side }) => {
      const carrier = players.find((player) => player.isAlive && player.carrying && player.side !== side);
      const where = carrier ? ["with ", nameTag(carrier)] : [items.includes(this.replay.stands[side]) ? "at home" : "dropped"];
      const flag = inColourOf({ colour: this.replay.facts.colours.sides[side] }, element("i", "pennant"));
      return element("span", "", flag, `${capitalised(SIDE_NAMES[side])} flag `, ...where);
    });
    const text = lines.map((line) => line.textContent).join();
    if (text !== this.#flags) byId("flags").replaceChildren(...lines);
    this.#flags = text;
  }

  #count(events) {
    const { replay } = this;
    const points = [0, 0];
    this.counts = replay.players.map(() => ({ frags: 0, deaths: 0, captures: 0, score: 0 }));
    for (const event of events) {
      const [doer, victim] = [this.counts[event.actor], this.counts[event.subject]];
      if (replay.isPoint(event)) points[replay.players[event.actor].teamNumber]++;
      if (event.kind === "capture") doer.captures++;
      if (event.kind !== "death") continue;
      victim.deaths++;
      if (replay.isFrag(event)) {
        doer.frags++;
        doer.score++;
      } else if (!doer || doer === victim) {
        victim.score--;
      }
    }
    if (replay.facts.shows_leaders) this.#showLeaders();
    else points.forEach((count, team) => setText(byId(`score-${team}`), count));
  }

  #showLeaders() {
    const leaders = this.replay.players.toSorted((a, b) => this.counts[b.number].score - this.counts[a.number].score);
    document.querySelectorAll("header .team").forEach((panel, place) => {
      const { name, number } = leaders[place];
      Object.assign(inColourOf(leaders[place], panel).querySelector(".name"), { textContent: name, title: name });
      setText(byId(`score-${place}`), this.counts[number].score);
    });
  }

  // Best first, within each team where there are teams. A row that is moved loses a click on it.
  #rank() {
    const { players, facts } = this.replay;
    const group = (number) => (facts.has_teams ? players[number].teamNumber : 0);
    const order = [...players.keys()].sort((a, b) => group(a) - group(b) || this.counts[b].score - this.counts[a].score);
    const body = byId("board").tBodies[0];
    order.forEach((number, place) => {
      if (body.rows[place] !== this.rows[number]) body.insertBefore(this.rows[number], body.rows[place]);
    });
  }
}
