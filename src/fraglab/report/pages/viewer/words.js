// Phrases that several parts of the page share.

const SIDE_NAMES = ["red", "blue"];
const WEAPON_NAMES = { grenade: "grenade launcher", rocket: "rocket launcher", rail: "railgun", lightning: "lightning gun", plasma: "plasma gun" };

const weaponName = (name) => WEAPON_NAMES[name] ?? name;
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const ago = (ms) => `${(ms / 1000).toFixed(1)} s ago`;
const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y, one.z - other.z);
const unitsAway = (one, other) => `${Math.round(distance(one, other) / 10) * 10} units away`;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function clock(time) {
  const seconds = Math.floor(time / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function whatItIs({ isPerson, policy, team }) {
  if (isPerson) return "a person";
  return policy ? `moved by the policy “${policy}”` : `a bot of the team “${team.name}”`;
}

function howItIs(player) {
  if (player.isAway) return "not in the game at this time";
  if (!player.isAlive) return "dead";
  return [
    `${player.health} health`,
    player.armour && `${player.armour} armour`,
    weaponName(player.weaponName),
    player.carrying && `has the ${SIDE_NAMES[1 - player.side]} flag`,
    player.isUnder && "under the floor shown",
  ].filter(Boolean).join(" · ");
}
