// Draws one instant from above. Things keep a readable size at any zoom.

const BODY_RADIUS = 16; // map units
const LEAST_RADIUS = 8; // pixels, in which a number can be read
const INSET_RADIUS = 5;
const DEATH_SHOWN_MS = 2000;
const HIDDEN_ALPHA = 0.4; // of what lies under a floor, or is unknown to the followed player
const SIGHT_SHOWN = 700; // map units

class Painter {
  constructor(canvas, replay, floorImage) {
    Object.assign(this, { canvas, replay, floorImage });
  }

  // `mind` is the followed player's, if the replay has it.
  paint(matrix, heat, { time, players, followed, mind }) {
    const { replay } = this;
    const [marks, items] = [this.#begin(matrix, heat), replay.itemsAt(time)];
    if (mind) this.#sight(followed);
    replay.stands.forEach((stand, side) => stand && marks.stand(this.at(stand), side, items.includes(stand)));
    for (const item of items) if (!replay.stands.includes(item)) this.#atItsDepth(item, () => this.#item(item));
    for (const event of replay.eventsUpTo(time).slice(-40)) this.#death(event, time);
    for (const missile of replay.missilesAt(time)) this.#atItsDepth(missile, () => this.#missile(missile));
    const living = players.filter((player) => player.isAlive).sort((a, b) => a.z - b.z);
    for (const player of living) if (player.shot) this.#atItsDepth(player, () => this.#shot(player));
    if (followed?.isAlive && followed.has_goal) marks.goal(this.at(followed), this.at({ x: followed.goal_x, y: followed.goal_y }));
    if (mind) this.#mind(followed, mind);
    for (const player of living) {
      const isSeen = mind?.enemies.some(({ number, ageMs }) => number === player.number && !ageMs);
      const isUnseen = mind && !isSeen && replay.areEnemies(followed, player);
      marks.faded(isUnseen ? HIDDEN_ALPHA : 1, () => this.#player(player, player === followed));
    }
  }

  at({ x, y }) {
    const { a, b, c, d, e, f } = this.matrix;
    return [a * x + c * y + e, b * x + d * y + f];
  }

  #begin(matrix, heat) {
    const [pen, { floor, facts }] = [clearedPen(this.canvas), this.replay];
    const scale = Math.hypot(matrix.a, matrix.b);
    pen.save();
    pen.setTransform(pen.getTransform().multiply(matrix));
    pen.imageSmoothingEnabled = scale * floor.spacing < 3; // or it blurs
    pen.drawImage(this.floorImage, floor.x, floor.y, floor.columns * floor.spacing, floor.rows * floor.spacing);
    pen.imageSmoothingEnabled = true;
    if (heat) pen.drawImage(heat, floor.x, floor.y, heat.width * HEAT_CELL, heat.height * HEAT_CELL);
    pen.restore();
    const isInset = this.canvas.classList.contains("inset");
    const radius = Math.max(BODY_RADIUS * scale, isInset ? INSET_RADIUS : LEAST_RADIUS);
    Object.assign(this, { matrix, scale, isInset, marks: new Marks(pen, facts.colours, radius) });
    return this.marks;
  }

  #heading(yaw) {
    const [[x, y], [x0, y0]] = [this.at({ x: Math.cos(yaw), y: Math.sin(yaw) }), this.at({ x: 0, y: 0 })];
    return Math.atan2(y - y0, x - x0);
  }

  #atItsDepth(thing, draw) {
    this.marks.faded(this.replay.isUnderFloor(thing) ? HIDDEN_ALPHA : 1, draw);
  }

  #item(item) {
    const [[x, y], { marks }] = [this.at(item), this];
    if (item.flag_of !== null) return marks.flag([x, y], item.flag_of);
    marks.item([x, y], item);
    if (this.scale > 0.45 && item.category === "weapon") marks.label(item.name, [x, y + marks.radius + 5]);
  }

  #death(event, time) {
    const age = (time - event.time_ms) / DEATH_SHOWN_MS;
    if (event.kind !== "death" || age > 1) return;
    const victim = this.replay.playerBefore(event.subject, event);
    if (!victim.isAway) this.marks.faded(1 - age, () => this.marks.death(this.at(victim), victim.colour));
  }

  #missile(missile) {
    const { marks } = this;
    const tail = { x: missile.x - missile.dx * 0.04, y: missile.y - missile.dy * 0.04 };
    marks.trace([this.at(tail), this.at(missile)]);
    marks.stroke(marks.shotColour(missile), 1.5);
    marks.circle(this.at(missile), marks.radius * 0.3);
    marks.fill(marks.shotColour(missile));
  }

  #shot(player) {
    const { marks } = this;
    marks.trace([this.at(player), this.at(this.replay.aheadOf(player, player.shot))]);
    marks.stroke(marks.shotColour(player), player.weaponName === "machinegun" ? 0.7 : 2);
  }

  #player(player, isFollowed) {
    const [at, { marks }] = [this.at(player), this];
    if (isFollowed) marks.followed(at);
    marks.player(at, this.#heading(player.yaw), player);
    if (!this.isInset) marks.caption(at, player);
  }

  // The width of its view. It sees to any distance, as far as the walls allow.
  #sight(player) {
    const [at, heading, { marks }] = [this.at(player), this.#heading(player.yaw), this];
    const glow = marks.pen.createRadialGradient(...at, 0, ...at, SIGHT_SHOWN * this.scale);
    glow.addColorStop(0, "#ffffff38");
    glow.addColorStop(1, "#ffffff00");
    marks.circle(at, SIGHT_SHOWN * this.scale, heading - Math.PI / 4, heading + Math.PI / 4);
    marks.pen.lineTo(...at);
    Object.assign(marks.pen, { fillStyle: glow }).fill();
  }

  #mind(player, { aim, goal, sound, enemies, awaited }) {
    const [at, aimed, { marks, isInset }] = [this.at(player), this.at(this.replay.aheadOf(player, aim)), this];
    if (goal) marks.goal(at, this.at(goal));
    marks.trace([at, aimed]);
    marks.stroke("#ffffff80", 1);
    marks.crosshair(aimed);
    if (sound) marks.sound(at, this.#heading(sound.yaw));
    for (const item of isInset ? [] : awaited) marks.awaited(this.at(item), item);
    for (const enemy of enemies) marks.known(this.at(enemy), isInset ? { ageMs: enemy.ageMs } : enemy);
  }
}
