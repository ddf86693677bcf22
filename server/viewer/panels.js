// The panels that tell of a room: its players and seats, the chosen body, and the keys.
import {brief, byId, element, fill, fixed, measure, table} from "./dom.js";
import {has} from "./thrustline.js";

const MAX_PLAYERS_LISTED = 16;
const KEY_CAPS = {up: "↑", down: "↓", left: "←", right: "→"};

const rowsOf = properties => [...properties || []].map(([name, value]) => [name, brief(value)]);
export const button = (text, onclick, properties) => element("button", {type: "button", onclick, ...properties}, text);
const heading = (...children) => element("h2", {}, ...children);

export function showClock(world) {
  byId("clock").textContent = `${world.time.toFixed(1)} s · tick ${world.tick}${world.paused ? " · paused" : ""}`;
}

export function showGame({properties, players, welcome}) {
  const listed = [...players.values()].slice(0, MAX_PLAYERS_LISTED).map(({id, name, seat, away, values}) =>
    ({name, isSelf: id === welcome.player, detail: [seat, away && "away", brief(Object.fromEntries(values))].filter(Boolean).join(" · ")}));
  fill(byId("game"), [rowsOf(properties), listed, players.size], ([rows]) => [
    rows.length && heading("Game"), rows.length && table(rows),
    players.size && heading(`Players · ${players.size}`),
    ...listed.map(({name, isSelf, detail}) => element("p", {className: isSelf ? "player self" : "player"}, name, element("small", {}, detail))),
  ]);
}

/** Each choice has a `label`, a `wish` to hand to `choose`, and perhaps `disabled`. */
export function showSeats(choices, choose) {
  fill(byId("seats"), choices, () => choices.map(({label, wish, disabled}) => button(label, () => choose(wish), {disabled: Boolean(disabled)})));
}

export function showKeys(pilot) {
  const keys = pilot ? pilot.keys.map(key => ({press: key.press, label: key.label || key.send || "", isHeld: pilot.isHeld(key)})) : [];
  fill(byId("keys"), keys, () => keys.map(({press, label, isHeld}) =>
    element("span", {className: isHeld ? "held" : ""}, ...press.map(name => element("kbd", {}, KEY_CAPS[name] || name)), label)));
}

/** What only the server knows, from its answer to `inspect`. */
function detailRows({body, mechanism}) {
  return [
    ...has(body, "fuel") ? [["fuel", `${fixed(body.fuel)} kg`]] : [],
    ...body.rays ? body.rays.items.map(ray => [ray.name, has(ray, "id") ? `${fixed(ray.distance)} m` : "clear"]) : [],
    ...body.ride ? [["ground", body.ride.on_ground ? measure(Math.hypot(...body.ride.ground_force), "N") : "in the air"]] : [],
    ...mechanism ? mechanism.coordinates.map(({name, value, rate}) => [name, `${fixed(value)}, at ${fixed(rate)} /s`]) : [],
  ];
}

export function showBody(world, figure, inspection) {
  const state = figure && world.state(figure.id);
  if (!state) return fill(byId("body"), null, () => []);
  const {body, id, color} = figure;
  const rows = [
    ["position", ...state.position.map(fixed)], ["velocity", ...state.velocity.map(fixed)], ["spin", ...state.angular_velocity.map(fixed)],
    ["rotation", state.rotation.map(fixed).join("  ")], ["speed", `${fixed(Math.hypot(...state.velocity))} m/s`],
    ...has(body, "mass") ? [["mass", `${brief(body.mass)} kg`]] : [],
    ...inspection && inspection.body.id === id ? detailRows(inspection) : [], ...rowsOf(world.bodyProperties.get(id)),
  ];
  const condition = body.motion === "dynamic" ? state.frozen ? "frozen" : state.asleep && "asleep" : body.motion;
  const swatch = element("i");
  swatch.style.background = color;
  return fill(byId("body"), [id, condition, rows], () =>
    [heading(swatch, element("b", {}, body.name || `body ${id}`), condition && element("small", {}, condition)), table(rows)]);
}
