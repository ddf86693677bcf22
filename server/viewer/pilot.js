// The keyboard, as throttles, gimbals and messages.
import * as THREE from "./three.js";
import {vector} from "./shapes.js";

/** By its place on the keyboard, so that W, A, S and D lie together in any layout. */
const nameOf = ({code}) => code.replace(/^(Key|Digit|Arrow)|(?<=Shift)(Left|Right)/, "").toLowerCase();

/** The scene's keys that mean something for these bodies. If none works a thruster, the digits do. */
function keysFor(bodies, keys) {
  const names = [...new Set(bodies.flatMap(body => body.thrusters.map(({name}) => name)))];
  const useful = keys.filter(key => key.send !== undefined || key.thrusters.some(({name}) => names.includes(name)));
  if (useful.some(key => key.thrusters.length)) return useful;
  const digits = names.slice(0, 9).map((name, i) => ({press: [`${i + 1}`], label: name, thrusters: [{name, throttle: 1, swing: []}]}));
  return [...digits, ...useful];
}

/** Brought back onto the gimbal's cone, and a little inside it for the sake of rounding. */
function aimOf(thruster, levers) {
  const axis = vector(thruster.direction).normalize(), aim = levers.reduce((sum, {swing}) => sum.add(vector(swing)), axis.clone());
  const about = axis.clone().cross(aim);
  if (about.length() < 1e-9) return axis.toArray();
  return axis.clone().applyAxisAngle(about.normalize(), Math.min(axis.angleTo(aim), 0.999 * thruster.gimbal)).toArray();
}

export class Pilot {
  /** It listens until the signal aborts. */
  constructor(client, sceneKeys, signal) {
    Object.assign(this, {client, sceneKeys, bodies: [], keys: [], pressed: new Set(), sent: new Map(), repeaters: new Map()});
    window.addEventListener("keydown", event => this.notice(event, true), {signal});
    window.addEventListener("keyup", event => this.notice(event, false), {signal});
    window.addEventListener("blur", () => this.letGo(), {signal});
    signal.addEventListener("abort", () => this.repeaters.forEach(timer => clearInterval(timer)));
  }

  /** Takes their descriptions. A player with no body can still send messages. */
  fly(bodies) {
    this.bodies = bodies;
    this.keys = keysFor(bodies, this.sceneKeys);
    this.act();
  }

  isHeld(key) {
    return key.press.some(name => this.pressed.has(name));
  }

  letGo() {
    this.pressed.clear();
    this.act();
  }

  notice(event, isDown) {
    const name = nameOf(event), isOurs = !event.ctrlKey && !event.metaKey && !event.altKey && !event.target.matches("input");
    if (isDown && !isOurs) return;
    if (isOurs && this.keys.some(key => key.press.includes(name))) event.preventDefault();
    if (isDown) this.pressed.add(name);
    else this.pressed.delete(name);
    this.act();
  }

  /** The commands that one thruster needs. One that no key has touched stays as the scene has it. */
  settingsOf(body, thruster, held) {
    const levers = held.flatMap(key => key.thrusters).filter(({name}) => name === thruster.name);
    const where = {body: body.name, thruster: thruster.name};
    const value = THREE.Math.clamp(levers.reduce((sum, {throttle}) => sum + throttle, thruster.throttle), thruster.min_throttle, 1);
    const commands = [{throttle: {...where, value}}];
    if (thruster.gimbal > 0) commands.push({gimbal: {...where, direction: aimOf(thruster, levers)}});
    const id = JSON.stringify(where), text = JSON.stringify(commands);
    if (this.sent.has(id) ? this.sent.get(id) === text : !levers.length) return [];
    this.sent.set(id, text);
    return commands;
  }

  act() {
    const held = this.keys.filter(key => this.isHeld(key));
    const commands = this.bodies.flatMap(body => body.thrusters.flatMap(thruster => this.settingsOf(body, thruster, held)));
    if (commands.length) this.client.act(...commands);
    for (const [key, timer] of this.repeaters) {
      if (held.includes(key)) continue;
      clearInterval(timer);
      this.repeaters.delete(key);
    }
    for (const key of held.filter(each => each.send !== undefined && !this.repeaters.has(each))) {
      const send = () => this.client.act({send: {name: key.send, data: key.data}});
      send();
      this.repeaters.set(key, key.repeat ? setInterval(send, 1000 * key.repeat) : undefined);
    }
  }
}
