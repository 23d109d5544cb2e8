// The latest deaths, and what became of the flags.

const FEED_LENGTH = 8;
const FLAG_NEWS = {
  "flag grab": "grabbed",
  "flag pickup": "picked up",
  "flag drop": "dropped",
  "flag return": "returned",
  capture: "captured",
};

class Feed {
  #eventCount = -1;

  constructor(replay) {
    this.replay = replay;
  }

  show({ time }) {
    const events = this.replay.eventsUpTo(time);
    if (events.length === this.#eventCount) return;
    this.#eventCount = events.length;
    const news = events.filter((event) => event.kind !== "item").slice(-FEED_LENGTH).reverse();
    const lines = news.map((event) => element("li", event.kind, element("time", "", clock(event.time_ms)), ...this.#words(event)));
    byId("feed").replaceChildren(...lines);
  }

  #words({ kind, actor, subject, detail }) {
    const [doer, victim] = [this.replay.players[actor], this.replay.players[subject]];
    if (kind !== "death") {
      const flag = `${SIDE_NAMES[detail]} flag`;
      return doer ? [nameTag(doer), ` ${FLAG_NEWS[kind]} the ${flag}`] : [`The ${flag} went home`];
    }
    const cause = element("span", "faint", ` · ${weaponName(this.replay.names.causes[detail])}`);
    if (!doer || doer === victim) return [nameTag(victim), " died", cause];
    return [nameTag(doer), this.replay.areEnemies(doer, victim) ? " killed " : " killed its teammate ", nameTag(victim), cause];
  }
}
