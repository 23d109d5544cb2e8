// The marks that stand for things, on the map and in its legend alike. Places are in CSS pixels.

const SHORT_NAMES = {
  gauntlet: "G", machinegun: "MG", shotgun: "SG", grenade: "GL", rocket: "RL", lightning: "LG", rail: "RG", plasma: "PG", bfg: "BFG",
};
const ITEM_SHAPES = { // corners, for a radius of 1
  weapon: [[0, -1.5], [1.4, 1], [-1.4, 1]],
  ammo: [[-0.6, -0.6], [0.6, -0.6], [0.6, 0.6], [-0.6, 0.6]],
  armour: [[0, -1.2], [1, 0], [0, 1.2], [-1, 0]],
  health: [[1, 3], [1, 1], [3, 1], [3, -1], [1, -1], [1, -3], [-1, -3], [-1, -1], [-3, -1], [-3, 1], [-1, 1], [-1, 3]]
    .map((corner) => corner.map((part) => part / 3)),
};
const SQUARE = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
const PENNANT = [[-0.1, 0], [-0.1, -2.8], [2, -2.1], [0.2, -1.4], [0.2, 0]];
const DASHES = [3, 3];
const LONGEST_LABEL = 14; // letters

class Marks {
  constructor(pen, colours, radius) {
    Object.assign(this, { pen, colours, radius });
  }

  trace(points) {
    this.pen.beginPath();
    for (const point of points) this.pen.lineTo(...point);
  }

  shape([x, y], corners, size) {
    this.trace(corners.map(([u, v]) => [x + u * size, y + v * size]));
    this.pen.closePath();
  }

  circle(at, radius, from = 0, to = 2 * Math.PI) {
    this.pen.beginPath();
    this.pen.arc(...at, radius, from, to);
  }

  stroke(strokeStyle, lineWidth, dashes = []) {
    this.pen.setLineDash(dashes);
    Object.assign(this.pen, { strokeStyle, lineWidth }).stroke();
    this.pen.setLineDash([]);
  }

  fill(fillStyle, rim = this.colours.void) {
    this.stroke(rim, 2);
    Object.assign(this.pen, { fillStyle }).fill();
  }

  faded(alpha, draw) {
    const before = this.pen.globalAlpha;
    this.pen.globalAlpha *= alpha;
    draw();
    this.pen.globalAlpha = before;
  }

  label(text, [x, y], fillStyle = "white") {
    Object.assign(this.pen, { font: "11px system-ui, sans-serif", fillStyle, strokeStyle: this.colours.void, lineWidth: 3 });
    this.pen.strokeText(text, x, y);
    this.pen.fillText(text, x, y);
  }

  shotColour({ weaponName }) {
    return this.colours.shots[weaponName] ?? this.colours.shots.machinegun;
  }

  // A flag at home lies flat, so whoever stands on it covers it and does not seem to carry it.
  stand([x, y], side, isHome) {
    const { radius } = this;
    this.shape([x, y], SQUARE, radius * 1.5);
    this.stroke(this.colours.sides[side], 1.5, isHome ? [] : DASHES);
    if (isHome) this.flag([x - radius * 0.5, y + radius * 0.85], side, 0.6);
  }

  flag(at, side, size = 1) {
    this.shape(at, PENNANT, this.radius * size);
    this.fill(this.colours.sides[side], "white");
  }

  item(at, { category, colour }) {
    const [size, corners] = [this.radius * 0.38, ITEM_SHAPES[category]];
    if (corners) this.shape(at, corners, size);
    else this.circle(at, size * 1.4);
    this.fill(colour);
  }

  death([x, y], colour) {
    const size = this.radius * 0.7;
    for (const lean of [size, -size]) {
      this.trace([[x - size, y - lean], [x + size, y + lean]]);
      this.stroke(colour, 2.5);
    }
  }

  // `heading` is on the screen. Only a player on the floor that is shown is filled in.
  player([x, y], heading, player) {
    const { radius, colours } = this;
    const { colour, isUnder } = player;
    const ahead = (turn, reach) => [x + Math.cos(heading + turn) * reach * radius, y + Math.sin(heading + turn) * reach * radius];
    const paint = () => {
      if (!isUnder) return this.fill(colour);
      this.faded(0.6, () => this.fill(colours.void));
      this.stroke(colour, 1.2);
    };
    if (player.carrying) {
      this.circle([x, y], radius * 1.9);
      this.stroke(colours.sides[1 - player.side], radius * 0.45);
      this.flag([x, y - radius * 0.8], 1 - player.side);
    }
    this.trace([ahead(-0.8, 1), ahead(0, 2.3), ahead(0.8, 1)]);
    paint();
    if (player.isPerson) this.shape([x, y], SQUARE, radius);
    else this.circle([x, y], radius);
    paint();
    this.badge([x, y], player.badge, isUnder ? colour : colours.void);
    const top = y + radius + 4;
    this.trace([[x - radius, top], [x + radius, top]]);
    this.stroke(colours.void, 4);
    this.trace([[x - radius, top], [x + radius * (2 * Math.min(player.health / 100, 1) - 1), top]]);
    this.stroke("white", 2);
  }

  caption([x, y], { isPerson, name, orderName, weaponName }) {
    const arms = [orderName.charAt(0).toUpperCase(), SHORT_NAMES[weaponName] ?? weaponName].filter(Boolean).join("·");
    this.label(isPerson ? [...name].slice(0, LONGEST_LABEL).join("") : arms, [x, y + this.radius + 14]);
  }

  badge([x, y], text, fillStyle) {
    Object.assign(this.pen, { font: `bold ${this.radius * 1.4}px system-ui, sans-serif`, fillStyle });
    this.pen.fillText(text, x, y + this.radius * 0.1, this.radius * 1.7);
  }

  followed(at) {
    this.circle(at, this.radius * 1.5);
    this.stroke(this.colours.shots.machinegun, 2);
  }

  goal(from, at) {
    this.trace([at, from]);
    this.stroke("white", 1.2, [4, 4]);
    this.circle(at, this.radius);
    this.stroke("white", 1.2, [4, 4]);
  }

  // Where a policy last saw an enemy.
  known([x, y], { ageMs, name }, size = this.radius * 1.7) {
    const colour = this.colours.knowledge;
    this.shape([x, y], SQUARE, size);
    this.stroke(colour, 2, ageMs ? DASHES : []);
    if (name) this.label(ageMs ? `${name}, ${ago(ageMs)}` : `sees ${name}`, [x, y - size - 9], colour);
  }

  awaited([x, y], item) {
    this.faded(0.45, () => this.item([x, y], item));
    this.label(`${item.waitS} s`, [x, y - this.radius - 3], this.colours.knowledge);
  }

  sound(at, heading) {
    for (const reach of [2.8, 3.4]) {
      this.circle(at, this.radius * reach, heading - Math.PI / 8, heading + Math.PI / 8);
      this.stroke(this.colours.knowledge, 2);
    }
  }

  crosshair([x, y], colour = "white") {
    this.pen.beginPath();
    for (const [u, v] of [[1, 0], [-1, 0], [0, 1], [0, -1]]) {
      this.pen.moveTo(x + 3 * u, y + 3 * v);
      this.pen.lineTo(x + 8 * u, y + 8 * v);
    }
    this.stroke(this.colours.void, 4);
    this.stroke(colour, 2);
  }

  lead(at) {
    this.shape(at, ITEM_SHAPES.armour, 6);
    this.stroke(this.colours.void, 4);
    this.stroke(this.colours.knowledge, 2);
  }
}
