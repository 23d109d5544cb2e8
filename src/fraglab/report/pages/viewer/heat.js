// Heat maps of the whole match, each a small canvas that covers the floor.

const HEAT_CELL = 32; // map units
const HEAT_SPREAD = 3; // cells

function* placesWhere(replay, isWanted) {
  const { x, y, health, carrying } = replay.tables.players;
  for (let row = 0; row < x.length; row++) {
    const { side } = replay.bots[Math.floor(row / replay.moments)];
    if (health[row] > 0 && isWanted(side, carrying[row])) yield { x: x[row], y: y[row] };
  }
}

const HEAT_PLACES = {
  deaths: (replay) => replay.events
    .filter((event) => event.kind === "death")
    .map((event) => replay.playerAt(event.subject, event.time_ms - replay.moment_ms)),
  carriers: (replay) => placesWhere(replay, (_, isCarrying) => isCarrying),
  red: (replay) => placesWhere(replay, (side) => side === 0),
  blue: (replay) => placesWhere(replay, (side) => side === 1),
};

function heatMap(replay, kind) {
  const { floor } = replay;
  const [width, height] = [floor.columns, floor.rows].map((n) => Math.ceil((n * floor.spacing) / HEAT_CELL));
  const heat = new Float32Array(width * height);
  for (const place of HEAT_PLACES[kind](replay)) {
    const [u, v] = [(place.x - floor.x) / HEAT_CELL - 0.5, (place.y - floor.y) / HEAT_CELL - 0.5];
    for (let row = Math.max(Math.ceil(v - HEAT_SPREAD), 0); row < Math.min(v + HEAT_SPREAD, height); row++) {
      for (let column = Math.max(Math.ceil(u - HEAT_SPREAD), 0); column < Math.min(u + HEAT_SPREAD, width); column++) {
        heat[row * width + column] += Math.max(1 - ((column - u) ** 2 + (row - v) ** 2) / HEAT_SPREAD ** 2, 0) ** 2;
      }
    }
  }
  const hottest = heat.reduce((a, b) => Math.max(a, b), 1e-9);
  const image = new ImageData(width, height);
  heat.forEach((value, cell) => {
    const part = Math.sqrt(value / hottest); // from purple, through red, to yellow
    image.data.set([150 + 210 * part, 40 + 200 * part ** 2, 170 - 130 * part, 420 * part], 4 * cell);
  });
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}
