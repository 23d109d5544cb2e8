// Small helpers for the page. Text only ever goes in as text.

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function inColourOf(player, node) {
  node.style.setProperty("--own", player.colour);
  return node;
}

// A name may be written from right to left, which must not reorder the words around it.
const nameTag = (player) => inColourOf(player, element("bdi", "who", player.name));

const termList = (facts) =>
  element("dl", "", ...Object.entries(facts).flatMap(([term, text]) => [element("dt", "", term), element("dd", "", ...[text].flat())]));

// Its pen then draws in CSS pixels, as sharply as the screen allows.
function clearedPen(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((n) => Math.round(n * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
}

function setText(node, text) {
  if (node.textContent !== String(text)) node.textContent = text;
}
