// What a bot's networks made of its latest choices in this life.

class Thoughts {
  constructor(replay) {
    Object.assign(this, { replay, table: replay.tables.thoughts });
    this.count = this.table.chosen_item.length / replay.players.length;
  }

  // Each list is best first, and empty if the network has not been asked since the bot last died.
  at(number, time) {
    const { replay, table } = this;
    const thought = Math.min(Math.floor(time / replay.thought_ms), this.count) - 1;
    if (thought < 0) return { weapons: [], items: [] };
    const row = number * this.count + thought;
    const death = replay.eventsUpTo(time).findLast(({ kind, subject }) => kind === "death" && subject === number);
    const rowAtDeath = death && number * this.count + Math.min(Math.ceil(death.time_ms / replay.thought_ms) - 1, thought);
    const scored = (column, length) => {
      const [scores, old] = [row, rowAtDeath].map((own) => column.subarray(own * length, (own + 1) * length));
      // A bot keeps its last scores through death, until it is next asked.
      if (death && scores.every((score, kind) => score === old[kind])) return [];
      return Array.from(scores, (score, kind) => ({ kind, score }))
        .filter(({ score }) => score !== replay.facts.no_score)
        .map(({ kind, score }) => ({ kind, score: score / replay.facts.score_scale }))
        .sort((a, b) => b.score - a.score);
    };
    const weapons = scored(table.weapon_scores, replay.names.weapon_count).map(({ kind, score }) => (
      { name: replay.names.causes[kind], score, isChosen: kind === table.chosen_weapon[row], lack: this.#lack(row, kind) }
    ));
    const items = scored(table.item_scores, replay.names.items.length).map(({ kind, score }) => (
      { name: replay.facts.items[kind].name, score, isChosen: kind === table.chosen_item[row], lack: "" }
    ));
    return { weapons, items, isDetour: table.is_detour[row] };
  }

  // Why a weapon could not be chosen, if it could not.
  #lack(row, kind) {
    const { usable_weapons, owned_weapons, loaded_weapons } = this.table;
    const has = (column) => (column[row] >> kind) & 1;
    if (has(usable_weapons)) return "";
    if (!owned_weapons) return "not held or empty"; // an older replay does not tell which
    if (!has(owned_weapons)) return "not held";
    return has(loaded_weapons) ? "usable only since" : "no ammo";
  }
}
