// Draws one instant through a player's eyes.

const MOST_PIXELS = 400_000; // a larger view is scaled up
const AT_REST = { x: 0, y: 0, z: 0 };
const BOX_FACES = [ // by corner, with a bit for each axis on which it is high
  [0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6],
];
const BOX_LIGHT = [0.7, 1, 0.82, 0.82, 0.55, 1.08];
const BEAM_BEGINS = 40; // from the eye of whoever fired, at the height of its gun
const GUN_DROP = 12;

const shaded = (colour, light) =>
  [0, 8, 16].reduce((paint, shift) => paint | (Math.min(((colour >> shift) & 255) * light, 255) << shift), 0);

class Eyes {
  #colours = new Map();
  #points = new Float32Array(12);
  #small = document.createElement("canvas");

  constructor(canvas, replay) {
    Object.assign(this, { canvas, replay, colours: replay.facts.colours });
    const { corners, label } = replay.tables.faces;
    this.corners = Float32Array.from(corners, (part) => part / replay.facts.face_scale);
    this.paints = Uint32Array.from(label, (own, face) => this.#paintOf(face, replay.facts.labels[own]));
  }

  // From any CSS colour, to red + 256 × green + 65,536 × blue.
  #colour(text) {
    if (!this.#colours.has(text)) {
      const pen = Object.assign(this.#small.getContext("2d"), { fillStyle: text });
      this.#colours.set(text, parseInt(pen.fillStyle.match(/\w\w/g).reverse().join(""), 16));
    }
    return this.#colours.get(text);
  }

  #paintOf(face, label) {
    const colour = this.#colour(this.colours.scenery[label]);
    if (label === "sky") return colour;
    const diagonal = (from) => [0, 1, 2].map((axis) => this.corners[12 * face + from + 6 + axis] - this.corners[12 * face + from + axis]);
    const [u, v] = [diagonal(0), diagonal(3)];
    const normal = [0, 1, 2].map((axis) => u[(axis + 1) % 3] * v[(axis + 2) % 3] - u[(axis + 2) % 3] * v[(axis + 1) % 3]);
    const [sizes, whole] = [normal.map(Math.abs), Math.hypot(...normal) || 1];
    const light = 0.85 + (0.18 * normal[0] + 0.08 * normal[1] + 0.15 * normal[2]) / whole;
    return shaded(colour, light) | ((1 + sizes.indexOf(Math.max(...sizes))) << 24);
  }

  paint({ time, players, followed, mind }) {
    const [pen, { clientWidth: width, clientHeight: height }] = [clearedPen(this.canvas), this.canvas];
    const marks = new Marks(pen, this.colours, LEAST_RADIUS);
    if (followed.isAway) return marks.label(capitalised(howItIs(followed)), [width / 2, height / 2]);
    this.#begin(followed, width, height);
    this.#map(time);
    for (const item of this.replay.itemsAt(time)) this.#item(item, time);
    for (const missile of this.replay.missilesAt(time)) this.#box(missile, 0, [-4, -4, -4], [4, 4, 4], marks.shotColour(missile));
    const others = players.filter((player) => player.isAlive && player !== followed);
    for (const other of others) this.#player(other);
    for (const player of players) if (player.isAlive && player.shot) this.#beam(player, marks.shotColour(player));
    this.#small.getContext("2d").putImageData(this.raster.finish(this.#colour(this.colours.scenery.sky)), 0, 0);
    pen.drawImage(this.#small, 0, 0, width, height);
    if (!followed.isAlive) Object.assign(pen, { fillStyle: "#60000090" }).fillRect(0, 0, width, height);
    const isInset = this.canvas.classList.contains("inset");
    if (!isInset) for (const other of others) this.#name(marks, other, mind);
    if (mind) this.#mind(marks, followed, mind, isInset);
    if (followed.isAlive) marks.crosshair([width / 2, height / 2]);
    if (!isInset || !followed.isAlive) marks.label(capitalised(howItIs(followed)), [width / 2, height - 14]);
    if (!isInset && !this.replay.facts.has_walls) marks.label("No walls: the map was not found", [width / 2, height - 30]);
  }

  #begin(player, cssWidth, cssHeight) {
    this.scale = Math.min(Math.sqrt(MOST_PIXELS / (cssWidth * cssHeight)), devicePixelRatio);
    const [width, height] = [cssWidth, cssHeight].map((size) => Math.max(Math.round(size * this.scale), 1));
    if (this.raster?.width !== width || this.raster.height !== height) {
      this.raster = new Raster(width, height);
      Object.assign(this.#small, { width, height });
    }
    // At least the game's 90° across, and the 74° up and down of its 4:3 screen.
    this.raster.begin(this.replay.eyeOf(player), player, Math.min(width / 2, (height * 2) / 3));
  }

  #map(time) {
    const [{ model }, offsets] = [this.replay.tables.faces, [AT_REST]];
    for (let face = 0; face < model.length; face++) {
      const own = model[face];
      if (offsets[own] === undefined) offsets[own] = this.replay.moverAt(own - 1, time);
      if (offsets[own]) this.raster.face(this.corners, 12 * face, offsets[own], this.paints[face]);
    }
  }

  // `low` and `high` are ahead, to the left and up, once it is turned.
  #box(place, yaw, low, high, colour, pitch = 0) {
    const [cy, sy, cp, sp] = [Math.cos(yaw), Math.sin(yaw), Math.cos(pitch), Math.sin(pitch)];
    BOX_FACES.forEach((corners, side) => {
      corners.forEach((corner, n) => {
        const [ahead, left, up] = [0, 1, 2].map((axis) => ((corner >> axis) & 1 ? high : low)[axis]);
        const level = ahead * cp + up * sp;
        this.#points.set([level * cy - left * sy, level * sy + left * cy, up * cp - ahead * sp], 3 * n);
      });
      this.raster.face(this.#points, 0, place, shaded(this.#colour(colour), BOX_LIGHT[side]));
    });
  }

  #flag(place, yaw, side) {
    this.#box(place, yaw, [-13, -1, -15], [-11, 1, 56], "white");
    this.#box(place, yaw, [-44, -1, 34], [-13, 1, 56], this.colours.sides[side]);
  }

  #item(item, time) {
    const [yaw, reach] = [time / 500, item.category === "ammo" ? 5 : 8];
    if (item.flag_of !== null) this.#flag(item, yaw, item.flag_of);
    else if (item.category === "weapon") this.#box(item, yaw, [-15, -3, -3], [15, 3, 5], item.colour);
    else this.#box(item, yaw, [-reach, -reach, -reach], [reach, reach, reach], item.colour);
  }

  #player(player) {
    const { half_width: wide, feet, head, crouch_drop } = this.replay.facts.body;
    const [top, eye] = [head - crouch_drop * player.crouching, this.replay.eyeOf(player)];
    this.#box(player, player.yaw, [-wide * 0.7, -wide, feet], [wide * 0.7, wide, top - 14], player.colour);
    this.#box(player, player.yaw, [-7, -7, top - 14], [7, 7, top], player.colour);
    this.#box(eye, player.yaw, [7, -6, -2], [8, 6, 3], this.colours.void);
    this.#box(eye, player.yaw, [4, -10, -GUN_DROP - 2], [32, -6, -GUN_DROP + 2], "#c8d0d8", player.pitch);
    if (player.carrying) this.#flag(player, player.yaw, 1 - player.side);
  }

  #beam(player, colour) {
    const [eye, end] = [this.replay.eyeOf(player), this.replay.aheadOf(player, player.shot)];
    const [gun, half] = [{ ...eye, z: eye.z - GUN_DROP }, player.weaponName === "machinegun" ? 0.2 : 0.7];
    const pitch = Math.atan2(gun.z - end.z, Math.hypot(end.x - gun.x, end.y - gun.y));
    if (player.shot > BEAM_BEGINS) this.#box(gun, player.yaw, [BEAM_BEGINS, -half, -half], [player.shot, half, half], colour, pitch);
  }

  #onCanvas([x, y]) {
    return [x / this.scale, y / this.scale];
  }

  #name(marks, player, mind) {
    const { head, half_width } = this.replay.facts.body;
    const [face, over] = [this.replay.eyeOf(player), { ...player, z: player.z + head }].map((place) => this.raster.project(place));
    const isNamed = mind?.enemies.some(({ number, ageMs }) => number === player.number && !ageMs);
    if (!face || !over || isNamed || this.raster.depthAt(...face) < face[2] - 2 * half_width) return;
    const [x, y] = this.#onCanvas(over);
    marks.label(player.name, [x, y - 9], player.colour);
  }

  #mind(marks, player, { enemies, lead }, isInset) {
    const { raster, scale } = this;
    const blind = (raster.width / 2 - raster.focal) / scale; // it sees only 90° across
    for (const left of [0, raster.width / scale - blind]) {
      Object.assign(marks.pen, { fillStyle: "#00000070" }).fillRect(left, 0, blind, raster.height / scale);
    }
    for (const enemy of enemies) {
      const at = raster.project(enemy);
      const size = at && Math.max((this.replay.facts.body.head * raster.focal) / at[2] / scale, 6);
      if (at) marks.known(this.#onCanvas(at), isInset ? { ageMs: enemy.ageMs } : enemy, size);
    }
    const wanted = lead && raster.project(this.replay.aheadOf(player, 1000, lead));
    if (wanted) marks.lead(this.#onCanvas(wanted));
  }
}
