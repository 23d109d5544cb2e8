// What the replay's tables say of any time. Times are in ms, and angles in radians.

class Replay {
  constructor(facts, tables) {
    Object.assign(this, facts.header, { facts, tables, duration_ms: facts.duration_ms });
    this.players = this.teams
      .flatMap((team, teamNumber) => Array.from({ length: team.size }, (_, seat) => ({
        team,
        teamNumber,
        side: team.side,
        policy: team.policies[seat],
        explained: team.outlooks[seat],
        isPerson: team.people.includes(seat),
      })))
      .map((player, number) => ({ number, ...player, ...facts.players[number] }));
    this.moments = tables.players.x.length / this.players.length;
    this.events = rowsOf(tables.events).map((e) => ({ ...e, kind: this.names.events[e.kind] }));
    this.spots = this.#itemSpots();
    this.stands = [0, 1].map((side) => this.#standOf(side));
  }

  // Each place where an item ever lay, with the times at which it came and went.
  #itemSpots() {
    const spots = new Map();
    for (const { kind, x, y, z, time_ms } of rowsOf(this.tables.items)) {
      const key = [kind, x, y, z].join();
      if (!spots.has(key)) spots.set(key, { ...this.facts.items[kind], x, y, z, changes: [] });
      spots.get(key).changes.push(time_ms);
    }
    return [...spots.values()];
  }

  // Where the flag lay longest, since a server's replay may begin while it is away.
  #standOf(side) {
    const lain = ({ changes }) =>
      changes.reduce((sum, time, n) => sum + (n % 2 ? time : -time), (changes.length % 2) * this.duration_ms);
    return this.spots.filter((spot) => spot.flag_of === side).sort((a, b) => lain(b) - lain(a))[0];
  }

  areEnemies(one, other) {
    return this.facts.has_teams ? one.side !== other.side : one.number !== other.number;
  }

  isFrag({ kind, actor, subject }) {
    const [killer, victim] = [this.players[actor], this.players[subject]];
    return kind === "death" && Boolean(killer && victim) && this.areEnemies(killer, victim);
  }

  isPoint(event) {
    return this.facts.has_flags ? event.kind === "capture" : this.isFrag(event);
  }

  angle(stored) {
    return (stored / this.facts.turn) * 2 * Math.PI;
  }

  momentAt(time) {
    return Math.min(Math.max(time / this.moment_ms - 1, 0), this.moments - 1);
  }

  // One who has not joined a server yet, or has left it, has a row of zeros.
  #isAway(row) {
    const { health, x, y, z } = this.tables.players;
    return !(health[row] || x[row] || y[row] || z[row]);
  }

  playerAt(number, time) {
    const moment = this.momentAt(time);
    const [now, next] = [Math.floor, Math.ceil].map((round) => number * this.moments + round(moment));
    const table = this.tables.players;
    const player = { crouching: 0, ...this.players[number], isAway: this.#isAway(now), isAlive: table.health[now] > 0 };
    for (const name in table) player[name] = table[name][now];
    const stride = Math.hypot(table.x[next] - player.x, table.y[next] - player.y);
    const part = player.isAlive && !this.#isAway(next) && stride < this.facts.longest_stride ? moment % 1 : 0;
    for (const axis of "xyz") player[axis] += (table[axis][next] - player[axis]) * part;
    for (const name of ["yaw", "pitch"]) {
      const turn = ((table[name][next] - player[name]) << 16) >> 16; // the short way round
      player[name] = this.angle(player[name] + turn * part);
    }
    player.weaponName = this.names.causes[player.weapon < this.names.weapon_count ? player.weapon : 0];
    player.orderName = player.order ? this.names.orders[player.order] : "";
    player.isUnder = this.isUnderFloor(player);
    return player;
  }

  playersAt(time) {
    return this.players.map((_, number) => this.playerAt(number, time));
  }

  // As it was at the last moment before a death, in which it took part.
  playerBefore(number, death) {
    return this.playerAt(number, Math.ceil(death.time_ms / this.moment_ms - 1) * this.moment_ms);
  }

  eyeOf({ x, y, z, crouching }) {
    return { x, y, z: z + this.facts.body.eyes[crouching ? 1 : 0] };
  }

  // The point that is so far along a line of sight from a player's eye.
  aheadOf(player, distance, { yaw, pitch } = player) {
    const [eye, level] = [this.eyeOf(player), distance * Math.cos(pitch)];
    return { x: eye.x + level * Math.cos(yaw), y: eye.y + level * Math.sin(yaw), z: eye.z - distance * Math.sin(pitch) };
  }

  itemsAt(time) {
    const from = Math.max(time, this.moment_ms);
    return this.spots.filter((spot) => countUpTo(spot.changes, from) % 2);
  }

  missilesAt(time) {
    const { time_ms, x, y, z, speed_x, speed_y, weapon } = this.tables.missiles;
    const missiles = [];
    for (let i = countUpTo(time_ms, time - this.moment_ms); time_ms[i] <= time; i++) {
      const seconds = (time - time_ms[i]) / 1000;
      const [dx, dy] = [speed_x[i], speed_y[i]];
      missiles.push({ x: x[i] + dx * seconds, y: y[i] + dy * seconds, z: z[i], dx, dy, weaponName: this.names.causes[weapon[i]] });
    }
    return missiles;
  }

  // Its offset from rest, or null if the replay does not tell.
  moverAt(number, time) {
    const table = this.tables.movers;
    const row = table ? latestRow(table, table.number, number, Math.max(time, this.moment_ms)) : null;
    return row === null ? null : { x: table.x[row], y: table.y[row], z: table.z[row] };
  }

  eventsUpTo(time) {
    return this.events.slice(0, countUpTo(this.tables.events.time_ms, time));
  }

  // Whether the map's picture shows another floor, over the head of whatever is there.
  isUnderFloor({ x, y, z }) {
    const { floor } = this;
    const [column, row] = [x - floor.x, y - floor.y].map((offset) => Math.floor(offset / floor.spacing));
    return this.tables.floor.height[row * floor.columns + column] > z + this.facts.body.head;
  }
}
