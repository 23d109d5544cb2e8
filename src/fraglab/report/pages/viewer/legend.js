// The legend's samples, drawn by the map's own marks.

function samplesOf(replay) {
  const { facts, players } = replay;
  const player = { ...players[0], isPerson: false, health: 60 };
  const drawn = (changes) => (marks, at) => marks.player(at, 0, { ...player, ...changes });
  const item = (category) => facts.items.find((each) => each.category === category && each.flag_of === null);
  const items = (marks, [x, y]) => ["weapon", "ammo", "health", "armour", "powerup"].map(item)
    .forEach((each, n) => each && marks.item([x + 11 * (n - 2), y], each));
  const shot = (marks, [x, y]) => {
    marks.trace([[x - 20, y], [x + 20, y]]);
    marks.stroke(marks.shotColour({ weaponName: "rail" }), 2);
  };
  const captions = `Under a player: ${facts.has_flags ? "the first letter of its order, and " : ""}its weapon, such as RG for the railgun`;
  return [
    [drawn({}), "A player, with its number. It faces its point, and the bar is its health"],
    [(marks, at) => marks.label(facts.has_flags ? "A·RG" : "RG", at), captions],
    players.some(({ isPerson }) => isPerson) && [drawn({ isPerson: true }), "A person"],
    [drawn({ isUnder: true }), "Hollow: a player under the floor that is shown. Items there are faint"],
    facts.has_flags && [(marks, [x, y]) => drawn({ carrying: 1 })(marks, [x, y + 9]), "A player who has the enemy's flag"],
    facts.has_flags && [(marks, [x, y]) => [0, 1].forEach((n) => marks.stand([x + 28 * n - 14, y], player.side, !n)), "A flag at home, and an empty stand"],
    [items, "A weapon, ammunition, health, armour and a powerup"],
    [shot, "A shot"],
    [(marks, at) => marks.death(at, player.colour), "A death"],
    [(marks, [x, y]) => marks.goal([x - 24, y], [x + 12, y]), "Where the followed player is going"],
    ...(replay.tables.minds?.player.length ? [
      [(marks, [x, y]) => [0, 1].forEach((ageMs) => marks.known([x + 28 * ageMs - 14, y], { ageMs }, 10)),
        "Where the followed policy sees an enemy, and where it remembers one. Enemies out of its sight are faint"],
      [(marks, [x, y]) => marks.sound([x - 24, y], 0), "The way to what it heard"],
      [(marks, [x, y]) => marks.awaited([x, y + 6], { ...item("armour"), waitS: 12 }), "When it expects an item back"],
      [(marks, at) => marks.crosshair(at), "Where it aims"],
      [(marks, at) => marks.lead(at), "In its view: where its senses say to aim, allowing for delay and flight"],
    ] : []),
  ].filter(Boolean);
}

function drawLegend(replay) {
  byId("samples").replaceChildren();
  for (const [draw, text] of samplesOf(replay)) {
    const canvas = element("canvas");
    byId("samples").append(element("dt", "", canvas), element("dd", "", text));
    draw(new Marks(clearedPen(canvas), replay.facts.colours, LEAST_RADIUS), [canvas.clientWidth / 2, canvas.clientHeight / 2]);
  }
}
