// The time, whether it is running, and the controls for both.

const RUN_UP_MS = 3000; // a jump to a mark lands this long before it
const SECOND_PRESS_MS = 2000; // by the viewer's own clock, at any speed

class Timeline {
  time = 0;
  isPlaying = false;
  #landed = null; // the time that the last jump to a mark went to, until the viewer seeks

  constructor(replay, onChange) {
    Object.assign(this, { replay, onChange, slider: byId("seek"), speed: byId("speed") });
    this.marks = replay.events.filter((event) => replay.isPoint(event) || event.kind === "flag grab");
    byId("marks").append(...this.marks.map((event) => this.#mark(event)));
    byId("play").addEventListener("click", () => this.toggle());
    this.slider.addEventListener("input", () => this.seek(this.slider.valueAsNumber));
  }

  #mark({ kind, actor, time_ms }) {
    const player = this.replay.players[actor];
    const mark = inColourOf(player, element("i", kind));
    mark.style.left = `${(100 * time_ms) / this.replay.duration_ms}%`;
    mark.title = `${clock(time_ms)} ${player.name}: ${kind === "death" ? "frag" : kind}`;
    mark.addEventListener("click", () => this.#land(time_ms - RUN_UP_MS));
    return mark;
  }

  seek(time) {
    this.#landed = null;
    this.#moveTo(time);
  }

  #land(time) {
    this.#moveTo(time);
    this.#landed = this.time;
  }

  #moveTo(time) {
    this.time = Math.min(Math.max(time, 0), this.replay.duration_ms);
    this.isPlaying &&= this.time < this.replay.duration_ms;
    this.onChange();
  }

  toggle() {
    this.isPlaying = !this.isPlaying;
    this.#moveTo(this.isPlaying && this.time === this.replay.duration_ms ? 0 : this.time);
  }

  run(wallMs) {
    if (this.isPlaying) this.#moveTo(this.time + wallMs * this.speed.value);
  }

  changeSpeed(steps) {
    this.speed.selectedIndex = Math.min(Math.max(this.speed.selectedIndex + steps, 0), this.speed.length - 1);
  }

  // Play has run on since the last jump, so soon after one, "back" counts from where that landed.
  skip(way) {
    const since = this.time - this.#landed;
    const isSoon = this.#landed !== null && since >= 0 && since <= Math.max(SECOND_PRESS_MS * this.speed.value, RUN_UP_MS);
    const times = this.marks.map((mark) => mark.time_ms - RUN_UP_MS);
    const time = way > 0 ? times.find((t) => t > this.time) : times.findLast((t) => t < (isSoon ? this.#landed : this.time));
    if (time !== undefined) this.#land(time);
  }

  show() {
    this.slider.value = this.time;
    setText(byId("play"), this.isPlaying ? "Pause" : "Play");
    setText(byId("clock"), `${clock(this.time)} / ${clock(this.replay.duration_ms)}`);
  }
}
