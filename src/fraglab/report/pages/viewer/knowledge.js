// What a policy's player knows and means, as the inspector's columns.

const OUTLOOK_SHOWN_MS = 30_000;
const BEARINGS = ["ahead", "ahead on the left", "on the left", "behind on the left", "behind", "behind on the right", "on the right", "ahead on the right"];
const ATTENTIONS = { route: "along its route", enemy: "where its target may be", sound: "towards a sound" };
const ERRANDS = { enemy: "where an enemy may be", home: "its own stand", "their flag": "the enemy's flag", "our flag": "its own flag" };

const listed = (entries, none) => (entries.length ? entries.flatMap((entry, n) => [n ? "; " : "", ...entry]) : none);
const signed = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;

class Knowledge {
  constructor(replay, minds) {
    Object.assign(this, { replay, minds });
  }

  columns(instant) {
    const { followed: player, mind } = instant;
    if (!mind) return [element("p", "faint", "It works the keys and the mouse itself. This replay does not tell what it sees.")];
    const isSeen = (enemy) => !enemy.ageMs;
    const sight = {
      Sees: listed(mind.enemies.filter(isSeen).map((enemy) => [nameTag(enemy), `, ${unitsAway(player, enemy)}`]), "no enemy"),
      Delay: mind.delayMs ? `it sees others ${mind.delayMs} ms late` : "none",
      Aims: this.#aim(instant),
    };
    if (!mind.attention) return [termList(sight), element("p", "faint", "Its observer has no memory, and it tells no goal.")];
    const remembered = mind.enemies.filter((enemy) => !isSeen(enemy)).map((enemy) => [nameTag(enemy), ` ${ago(enemy.ageMs)}`]);
    const bearing = mind.sound && BEARINGS[Math.round(((mind.sound.yaw - player.yaw) / Math.PI) * 4) & 7];
    const memory = {
      Remembers: listed(remembered, "no enemy out of sight"),
      Heard: mind.sound ? `${mind.sound.name} ${bearing}, ${ago(mind.sound.ageMs)}` : "nothing lately",
      Expects: listed(mind.awaited.map(({ name, waitS }) => [`${name} in ${waitS} s`]), "every item to be there"),
    };
    return [termList({ ...sight, Goal: this.#goal(instant) }), termList(memory), this.#outlook(instant)];
  }

  #goal(instant) {
    const { followed, mind: { goal } } = instant;
    if (!goal) return "none";
    const errand = ERRANDS[goal.destination];
    return errand ? `${errand}, ${unitsAway(followed, goal)}` : goalInWords(this.replay, goal, instant, goal.destination);
  }

  // Against where its target truly is, which it knows only late.
  #aim({ followed: player, players, mind }) {
    const target = players[mind.enemies[0]?.number];
    if (!target?.isAlive || mind.enemies[0].ageMs) return ATTENTIONS[mind.attention] ?? "at no enemy";
    const eye = this.replay.eyeOf(player);
    const range = distance(eye, target);
    const degrees = (Math.asin(Math.min(distance(this.replay.aheadOf(player, range), target) / range / 2, 1)) * 360) / Math.PI;
    return [`${degrees.toFixed(1)}° from the middle of `, nameTag(target)];
  }

  #outlook({ followed: { number, explained }, time }) {
    const now = this.minds.outlookAt(number, time);
    if (now === null) {
      const note = "It has no estimate in this mode. A player gets one at the end of 'fraglab train'.";
      return element("div", "", element("h2", "", "How it thinks it stands"), element("p", "faint", note));
    }
    const trust = ` It is rough: across fresh matches, it explained ${Math.round(100 * Math.max(explained, 0))}% of the variance.`;
    return element(
      "div",
      "outlook",
      element("h2", "", "How it thinks it stands ", element("strong", "", signed(now))),
      this.#curve(number, time),
      element("p", "faint", this.replay.facts.outlook + trust),
    );
  }

  // A bar for each moment, up or down from 0.
  #curve(number, time) {
    const { moment_ms, facts } = this.replay;
    const count = Math.ceil(OUTLOOK_SHOWN_MS / moment_ms);
    const values = Array.from({ length: count }, (_, n) => time - (count - 1 - n) * moment_ms)
      .map((then) => (then < 0 ? 0 : this.minds.outlookAt(number, then) ?? 0));
    const [high, low] = [Math.max(...values, 1), Math.min(...values, -0.5)];
    const canvas = Object.assign(element("canvas"), { width: count, height: 80 });
    const [pen, scale] = [canvas.getContext("2d"), canvas.height / (high - low)];
    values.forEach((value, n) => {
      Object.assign(pen, { fillStyle: facts.colours[value > 0 ? "gain" : "loss"] }).fillRect(n, high * scale, 1, -value * scale);
    });
    Object.assign(pen, { fillStyle: "white" }).fillRect(0, high * scale, count, 1);
    return element("figure", "", canvas, element("figcaption", "", element("span", "", `${OUTLOOK_SHOWN_MS / 1000} s ago`), "now"));
  }
}
