// Joins the parts. The page is drawn again only when something has changed.

const PICK_PIXELS = 24;
const FOLLOWING_ZOOM = 2;
const ZOOM_STEP = 1.5;
const LONGEST_FRAME_MS = 250; // a tab that was hidden goes on from where it was

const facts = JSON.parse(byId("facts").textContent);
const replay = new Replay(facts, await unpack(byId("columns").textContent, facts.columns));
await byId("floor").decode();

let [isStale, followed, heat, lastFrame] = [true, null, null, performance.now()];
const onChange = () => { isStale = true; };
const timeline = new Timeline(replay, onChange);
const viewport = new Viewport(byId("map"), replay.floor, { onChange, onClick: pick, onPan: () => follow(null) });
const painter = new Painter(byId("map"), replay, byId("floor"));
const board = new Board(replay, follow);
const inspector = new Inspector(replay, () => follow(null));

function follow(number) {
  followed = number;
  if (number !== null) viewport.zoom = Math.max(viewport.zoom, FOLLOWING_ZOOM);
  onChange();
}

function pick(x, y) {
  const gaps = replay.playersAt(timeline.time).map((player) => {
    const at = viewport.matrix.transformPoint({ x: player.x, y: player.y });
    return player.health > 0 ? Math.hypot(at.x - x, at.y - y) : Infinity;
  });
  const least = Math.min(...gaps);
  follow(least < Math.max(PICK_PIXELS, painter.radius) ? gaps.indexOf(least) : null);
}

function fit() {
  follow(null);
  viewport.fit();
}

function frame(now) {
  timeline.run(Math.min(Math.max(now - lastFrame, 0), LONGEST_FRAME_MS));
  lastFrame = now;
  if (isStale) {
    const { time } = timeline;
    const players = replay.playersAt(time);
    if (followed !== null) viewport.centre = { x: players[followed].x, y: players[followed].y };
    painter.paint(viewport.matrix, time, players, followed, heat);
    for (const part of [timeline, board, inspector]) part.show(time, players, followed);
    isStale = false;
  }
  requestAnimationFrame(frame);
}

const count = replay.bots.length;
const stride = (event) => (event.shiftKey ? replay.moment_ms : 5000);
const KEYS = {
  " ": () => timeline.toggle(),
  ArrowLeft: (event) => timeline.seek(timeline.time - stride(event)),
  ArrowRight: (event) => timeline.seek(timeline.time + stride(event)),
  Home: () => timeline.seek(0),
  End: () => timeline.seek(Infinity),
  "[": () => timeline.skip(-1),
  "]": () => timeline.skip(1),
  "<": () => timeline.changeSpeed(-1),
  ">": () => timeline.changeSpeed(1),
  n: () => follow(((followed ?? -1) + 1) % count),
  p: () => follow(((followed ?? 0) + count - 1) % count),
  Escape: () => follow(null),
  "+": () => viewport.zoomBy(ZOOM_STEP),
  "=": () => viewport.zoomBy(ZOOM_STEP),
  "-": () => viewport.zoomBy(1 / ZOOM_STEP),
  0: fit,
};

addEventListener("keydown", (event) => {
  const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  const isPressing = event.key === " " && event.target.matches("summary, button");
  if (action && !isPressing && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    action(event);
  }
});
byId("zoom-in").addEventListener("click", KEYS["+"]);
byId("zoom-out").addEventListener("click", KEYS["-"]);
byId("fit").addEventListener("click", fit);
byId("heat").addEventListener("change", ({ target }) => {
  heat = target.value ? heatMap(replay, target.value) : null;
  onChange();
});
// A button that the mouse has pressed gives up the focus, so that Space still pauses.
addEventListener("click", ({ detail, target }) => detail && target.closest("button")?.blur());
frame(lastFrame);
