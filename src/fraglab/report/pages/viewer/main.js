// Joins the parts. The page is drawn again only when something has changed.

const FOLLOWING_ZOOM = 2;
const ZOOM_STEP = 1.5;
const LONGEST_FRAME_MS = 250; // a tab that was hidden goes on from where it was

const facts = JSON.parse(byId("facts").textContent);
const replay = new Replay(facts, await unpack(byId("columns").textContent, facts.columns));
await byId("floor").decode();

let [isStale, followed, isThroughEyes, lastFrame] = [true, null, false, performance.now()];
const onChange = () => { isStale = true; };
const minds = new Minds(replay);
const timeline = new Timeline(replay, onChange);
const viewport = new Viewport(byId("map"), replay.floor, { onChange, onClick: pick, onPan: () => follow(null) });
const painter = new Painter(byId("map"), replay, byId("floor"));
const eyes = new Eyes(byId("eyes"), replay);
const heat = new Heat(replay, () => (isThroughEyes ? swapViews() : onChange()));
const panels = [timeline, new Board(replay, follow), new Feed(replay), new Inspector(replay, minds, () => follow(null)), new Tooltip(painter, onChange)];

function follow(number) {
  followed = number;
  if (number === null) isThroughEyes = false;
  else viewport.zoom = Math.max(viewport.zoom, FOLLOWING_ZOOM);
  onChange();
}

// Those who are not in the game are passed over.
function followNext(way) {
  const players = replay.playersAt(timeline.time);
  const from = followed ?? (way > 0 ? -1 : 0);
  const inTurn = players.map((_, n) => players.at((from + way * (n + 1)) % players.length));
  follow(inTurn.find((player) => !player.isAway)?.number ?? null);
}

function pick(at) {
  follow(playerUnder(painter, replay.playersAt(timeline.time), at)?.number ?? null);
}

function swapViews() {
  if (followed === null) followNext(1);
  isThroughEyes = followed !== null && !isThroughEyes;
  onChange();
}

function fit() {
  follow(null);
  viewport.fit();
}

function draw() {
  const { time, isPlaying } = timeline;
  const players = replay.playersAt(time);
  const player = players[followed] ?? null;
  const instant = { time, isPlaying, players, followed: player, mind: player && minds.at(player, time) };
  document.body.classList.toggle("following", Boolean(player));
  byId("map").classList.toggle("inset", isThroughEyes);
  byId("eyes").classList.toggle("inset", !isThroughEyes);
  byId("view").ariaPressed = isThroughEyes;
  if (player && !player.isAway) viewport.centre = { x: player.x, y: player.y };
  painter.paint(viewport.matrix, heat.picture, instant);
  if (player) eyes.paint(instant);
  for (const panel of panels) panel.show(instant);
}

function frame(now) {
  timeline.run(Math.min(Math.max(now - lastFrame, 0), LONGEST_FRAME_MS));
  lastFrame = now;
  if (isStale) draw();
  isStale = false;
  requestAnimationFrame(frame);
}

const legend = byId("legend");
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
  n: () => followNext(1),
  p: () => followNext(-1),
  v: swapViews,
  Escape: () => (legend.matches(":popover-open") ? legend.hidePopover() : follow(null)),
  "?": () => legend.togglePopover(),
  "+": () => viewport.zoomBy(ZOOM_STEP),
  "=": () => viewport.zoomBy(ZOOM_STEP),
  "-": () => viewport.zoomBy(1 / ZOOM_STEP),
  0: fit,
};

// They work whatever has the focus, so a button is pressed with Enter. Many keyboards need AltGr for [ and ].
addEventListener("keydown", (event) => {
  const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  const isBrowsers = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (action && !isBrowsers) {
    event.preventDefault();
    action(event);
  }
});
addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
byId("zoom-in").addEventListener("click", KEYS["+"]);
byId("zoom-out").addEventListener("click", KEYS["-"]);
byId("fit").addEventListener("click", fit);
for (const id of ["view", "swap"]) byId(id).addEventListener("click", swapViews);
legend.addEventListener("toggle", ({ newState }) => newState === "open" && drawLegend(replay));
new ResizeObserver(onChange).observe(byId("stage"));
frame(lastFrame);
