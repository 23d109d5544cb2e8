// The panel about the followed player.

class Inspector {
  #shown;

  constructor(replay, minds, onRelease) {
    Object.assign(this, { replay, reasons: new Reasons(replay), knowledge: new Knowledge(replay, minds) });
    const release = element("button", "", "Let go");
    release.addEventListener("click", onRelease);
    this.who = element("p");
    this.title = element("div", "title", this.who, release);
    this.body = element("div", "columns");
  }

  show(instant) {
    const [panel, player] = [byId("inspector"), instant.followed];
    const [was, now] = [this.#shown, [player?.number, Math.floor(instant.time / this.replay.moment_ms)]];
    this.#shown = now;
    if (!was || was[0] !== now[0]) {
      const hint = element("p", "faint", "Click a player, on the map or the scoreboard, to see through its eyes and learn why it acts.");
      panel.replaceChildren(...(player ? [this.title, this.body] : [hint]));
    }
    if (!player || was?.join() === now.join()) return;
    inColourOf(player, panel);
    this.who.replaceChildren(nameTag(player), element("bdi", "", ` ${whatItIs(player)}`), element("span", "faint", ` · ${howItIs(player)}`));
    this.body.replaceChildren(...this.#columns(instant));
  }

  #columns(instant) {
    const { followed: player, time } = instant;
    if (player.isAway) return [];
    if (!player.isAlive) return this.#death(player, time);
    if (player.isPerson) return [element("p", "faint", "A replay holds where a person went and aimed, but not why.")];
    return (player.policy ? this.knowledge : this.reasons).columns(instant);
  }

  #death({ number }, time) {
    const death = this.replay.eventsUpTo(time).findLast(({ kind, subject }) => kind === "death" && subject === number);
    if (!death) return [];
    const killer = death.actor !== number && this.replay.players[death.actor];
    const cause = weaponName(this.replay.names.causes[death.detail]);
    return [termList({ Died: ago(time - death.time_ms), ...(killer && { Killer: nameTag(killer) }), Cause: cause })];
  }
}
