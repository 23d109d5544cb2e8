// Heat maps of the whole match, each a small canvas that covers the floor.

const HEAT_CELL = 32; // map units
const HEAT_SPREAD = 3; // cells
const HOTTEST_SHARE = 0.02; // of the warm cells. One camper would otherwise leave the rest cold

class Heat {
  picture = null;

  constructor(replay, onChange) {
    Object.assign(this, { replay, what: byId("heat"), whose: byId("whose") });
    const { teams, players, facts } = replay;
    const sideOf = (team) => (facts.is_crowd ? "" : ` (${SIDE_NAMES[team.side]})`);
    const ofTeams = (facts.shows_leaders ? [] : teams).map((team, n) => [facts.team_names[n] + sideOf(team), players.filter((each) => each.teamNumber === n)]);
    const [people, rest] = [true, false].map((is) => players.filter((each) => each.isPerson === is));
    const kinds = people.length && rest.length ? [["People", people], ["Bots", rest]] : [];
    this.groups = [["Everybody", players], ...kinds, ...ofTeams, ...(players.length > 2 ? players.map((each) => [each.name, [each]]) : [])];
    this.whose.append(...this.groups.map(([name], place) => new Option(name, place)));
    for (const select of [this.what, this.whose]) {
      select.addEventListener("change", () => {
        this.#choose();
        onChange();
      });
    }
    this.#choose(); // a browser may keep the choice through a reload
  }

  #choose() {
    const [what, scale] = [this.what.value, byId("heat-scale")];
    this.whose.hidden = scale.hidden = !what;
    this.picture = null;
    if (!what) return;
    const [name, players] = this.groups[this.whose.value];
    const grid = new HeatGrid(this.replay.floor);
    for (const { number } of players) {
      if (what === "go" || what === "carry") this.#addMoments(grid, number, what);
      else this.#addDeaths(grid, number, what);
    }
    const seconds = Math.round((grid.count * this.replay.moment_ms) / 1000);
    const amount = { go: `${counted(seconds, "second")} alive`, carry: `${counted(seconds, "second")} with a flag`,
      frag: `${counted(grid.count, "frag")}, where the killer stood`, die: counted(grid.count, "death") }[what];
    scale.firstElementChild.replaceChildren(element("bdi", "", name), `, in the whole match: ${amount}`);
    this.picture = grid.picture();
  }

  #addMoments(grid, number, what) {
    const [{ x, y, health, carrying }, { moments }] = [this.replay.tables.players, this.replay];
    for (let row = number * moments; row < (number + 1) * moments; row++) {
      if (health[row] > 0 && (what === "go" || carrying[row])) grid.add(x[row], y[row]);
    }
  }

  #addDeaths(grid, number, what) {
    const { replay } = this;
    const isWanted = (e) => (what === "frag" ? e.actor === number && replay.isFrag(e) : e.kind === "death" && e.subject === number);
    for (const death of replay.events.filter(isWanted)) {
      const player = replay.playerBefore(number, death);
      if (!player.isAway) grid.add(player.x, player.y);
    }
  }
}

class HeatGrid {
  count = 0;

  constructor(floor) {
    const [width, height] = [floor.columns, floor.rows].map((n) => Math.ceil((n * floor.spacing) / HEAT_CELL));
    Object.assign(this, { floor, width, height, cells: new Float32Array(width * height) });
  }

  add(x, y) {
    const { floor, width, height, cells } = this;
    const [u, v] = [(x - floor.x) / HEAT_CELL - 0.5, (y - floor.y) / HEAT_CELL - 0.5];
    this.count++;
    for (let row = Math.max(Math.ceil(v - HEAT_SPREAD), 0); row < Math.min(v + HEAT_SPREAD, height); row++) {
      for (let column = Math.max(Math.ceil(u - HEAT_SPREAD), 0); column < Math.min(u + HEAT_SPREAD, width); column++) {
        cells[row * width + column] += Math.max(1 - ((column - u) ** 2 + (row - v) ** 2) / HEAT_SPREAD ** 2, 0) ** 2;
      }
    }
  }

  picture() {
    const { width, height, cells } = this;
    const warm = cells.filter(Boolean).sort();
    const hot = warm[Math.floor(warm.length * (1 - HOTTEST_SHARE))] ?? 1;
    const image = new ImageData(width, height);
    cells.forEach((value, cell) => {
      const part = Math.min(value / hot, 1) ** 0.7; // from purple, through red, to yellow
      image.data.set([150 + 210 * part, 40 + 200 * part ** 2, 170 - 130 * part, Math.min(420 * part, 225)], 4 * cell);
    });
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    canvas.getContext("2d").putImageData(image, 0, 0);
    return canvas;
  }
}
