// What a policy's player saw, remembered and meant, at its latest decision.

class Minds {
  constructor(replay) {
    Object.assign(this, { replay, table: replay.tables.minds });
  }

  // Null if the replay does not tell.
  at({ number, isAlive }, time) {
    const { replay, table } = this;
    const row = isAlive ? this.#rowAt(number, time) : null;
    if (row === null) return null;
    const { names, facts } = replay;
    const destination = names.destinations[table.destination[row]];
    return {
      delayMs: table.delay_ms[row],
      aim: table.aim[row],
      attention: names.attentions[table.attention[row]],
      goal: destination && { destination, x: table.goal_x[row], y: table.goal_y[row], z: table.goal_z[row] },
      lead: table.has_lead[row] && { yaw: replay.angle(table.lead_yaw[row]), pitch: replay.angle(table.lead_pitch[row]) },
      sound: table.sound[row] && { name: names.sounds[table.sound[row]], yaw: replay.angle(table.sound_yaw[row]), ageMs: table.sound_age_ms[row] },
      enemies: this.#slots("enemy", row)
        .filter(({ slot }) => table.enemy[slot] >= 0)
        .map(({ slot, place }) => ({ ...replay.players[table.enemy[slot]], ...place, ageMs: table.enemy_age_ms[slot] })),
      awaited: this.#slots("item", row)
        .filter(({ slot }) => table.item_wait_s[slot])
        .map(({ slot, place }) => ({ ...facts.items[table.item[slot]], ...place, waitS: table.item_wait_s[slot] })),
    };
  }

  // Null while it is dead, and for a policy that has none.
  outlookAt(number, time) {
    const [row, { no_score, score_scale }] = [this.#rowAt(number, time), this.replay.facts];
    return row === null || this.table.outlook[row] === no_score ? null : this.table.outlook[row] / score_scale;
  }

  #rowAt(number, time) {
    const { replay, table } = this;
    const now = Math.max(time, replay.moment_ms);
    const row = table ? latestRow(table, table.player, number, now) : null;
    return row !== null && now - table.time_ms[row] < replay.moment_ms ? row : null;
  }

  #slots(name, row) {
    const { table } = this;
    const count = table[name].length / table.time_ms.length;
    return Array.from({ length: count }, (_, n) => row * count + n).map((slot) => (
      { slot, place: { x: table[`${name}_x`][slot], y: table[`${name}_y`][slot], z: table[`${name}_z`][slot] } }
    ));
  }
}
