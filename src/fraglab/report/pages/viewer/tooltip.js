// Names whatever is under the pointer on the map.

const PICK_PIXELS = 18;
const ITEM_PICK_PIXELS = 9;
const TOOLTIP_GAP = 14;

function nearestAt(painter, things, [x, y], pixels) {
  const gaps = things.map((thing) => painter.at(thing)).map(([u, v]) => Math.hypot(u - x, v - y));
  const least = Math.min(...gaps);
  return least < Math.max(pixels, painter.marks.radius) ? things[gaps.indexOf(least)] : null;
}

const playerUnder = (painter, players, at) => nearestAt(painter, players.filter((player) => player.isAlive), at, PICK_PIXELS);

class Tooltip {
  #pointer = null;

  constructor(painter, onChange) {
    this.painter = painter;
    const point = (at) => {
      this.#pointer = at;
      onChange();
    };
    painter.canvas.addEventListener("pointermove", (event) => point(event.buttons ? null : [event.offsetX, event.offsetY]));
    painter.canvas.addEventListener("pointerleave", () => point(null));
  }

  show(instant) {
    const [tip, { canvas, isInset }] = [byId("tooltip"), this.painter];
    const lines = this.#pointer && !isInset ? this.#lines(instant) : [];
    tip.hidden = !lines.length;
    tip.replaceChildren(...lines.map((line) => element("p", "", ...line)));
    if (tip.hidden) return;
    const [x, y] = this.#pointer;
    const top = y + TOOLTIP_GAP + tip.offsetHeight < canvas.clientHeight ? y + TOOLTIP_GAP : y - TOOLTIP_GAP - tip.offsetHeight;
    tip.style.translate = `${Math.max(Math.min(x + TOOLTIP_GAP, canvas.clientWidth - tip.offsetWidth), 0)}px ${top}px`;
  }

  #lines({ time, players }) {
    const [{ painter }, { replay }] = [this, this.painter];
    const player = playerUnder(painter, players, this.#pointer);
    if (player) {
      const doing = [player.orderName && `order: ${player.orderName}`, player.activity && replay.names.activities[player.activity]];
      return [[nameTag(player), ` ${whatItIs(player)}`], [howItIs(player)], [doing.filter(Boolean).join(" · ")]];
    }
    const items = replay.itemsAt(time);
    const thing = nearestAt(painter, [...items, ...replay.stands.filter(Boolean)], this.#pointer, ITEM_PICK_PIXELS);
    if (!thing) return [];
    const state = replay.stands.includes(thing) ? (items.includes(thing) ? ", at home" : "'s empty stand") : thing.flag_of === null ? "" : ", dropped";
    return [[capitalised(thing.name), state, replay.isUnderFloor(thing) ? ", under the floor shown" : ""]];
  }
}
