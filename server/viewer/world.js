// What a client knows of its room, and where to draw each body between two snapshots.
import {Blocks} from "./blocks.js";

/**
 * @typedef {import("./schema.js").Description} Description
 * @typedef {{tick: number, position: number[], rotation: number[], velocity: number[], angular_velocity: number[],
 *   asleep: boolean, frozen: boolean}} State
 * @typedef {{position: number[], rotation: number[]}} Pose
 * @typedef {Map<string, unknown>} Properties
 * @typedef {import("./schema.js").PlayerState & {values: Properties}} Player `values` are its properties.
 */

const STATES_KEPT = 64;
const SLACK = 0.03; // s of delay, beyond two intervals between snapshots.
const LONGEST_GUESS = 1; // s by which a body that a budget has left out is carried on.

/** @param {number[]} a @param {number[]} b @param {number} share */
const mix = (a, b, share) => a.map((value, i) => value + (b[i] - value) * share);

/** @param {State} from @param {State} to @param {number} share @returns {Pose} */
function blend(from, to, share) {
  const dot = from.rotation.reduce((sum, value, i) => sum + value * to.rotation[i], 0);
  const rotation = mix(from.rotation, dot < 0 ? to.rotation.map(value => -value) : to.rotation, share);
  const length = Math.hypot(...rotation);
  return {position: mix(from.position, to.position, share), rotation: rotation.map(value => value / length)};
}

/**
 * Whether it went much further than its speed could take it.
 * @param {State} from @param {State} to @param {number} rate
 */
function hasJumped(from, to, rate) {
  const reach = (Math.hypot(...from.velocity) + Math.hypot(...to.velocity)) * (to.tick - from.tick) / rate;
  return Math.hypot(...from.position.map((value, i) => value - to.position[i])) > 2 * reach + 1;
}

export class World {
  /** @param {import("./schema.js").Welcome} welcome */
  constructor(welcome) {
    this.welcome = welcome;
    this.isExact = welcome.features.includes("lockstep");
    /** Of the newest state. */
    this.tick = 0;
    this.paused = false;
    this.stillTicks = 0;
    /** Whether the first world has all come. */
    this.isComplete = false;
    /**
     * What each body is, by its id.
     * @type {Map<number, Description>}
     */
    this.descriptions = new Map();
    /** @type {Map<number, Player>} */
    this.players = new Map();
    /**
     * The room's.
     * @type {Properties}
     */
    this.properties = new Map();
    /** @type {Map<number, Properties>} */
    this.bodyProperties = new Map();

    /** @private @type {Map<number, {states: State[], block: number}>} */
    this.tracks = new Map();
    /** @private @type {Map<number, Map<number, State>>} */
    this.residents = new Map();
    /** @private */
    this.blocks = new Blocks(welcome, (block, states) => this.takeBlock(block, states));
    /** @private The newest tick at which every body's last state was known to hold. */
    this.settled = 0;
    /** @private */
    this.clock = {shown: 0, shownAt: 0, heardAt: 0, pace: welcome.rate, interval: 0.05, lag: 0, parts: 0};
  }

  /** In seconds, without the pauses. */
  get time() {
    return (this.tick - this.stillTicks) / this.welcome.rate;
  }

  /** The tick that `advance` last chose. */
  get shownTick() {
    return this.clock.shown;
  }

  /**
   * The id of a body, or 0.
   * @param {string} name
   */
  named(name) {
    for (const [id, {body}] of this.descriptions)
      if (body && body.name === name) return id;
    return 0;
  }

  /**
   * A body's newest state.
   * @param {number} id @returns {State | undefined}
   */
  state(id) {
    const track = this.tracks.get(id);
    return track && track.states[track.states.length - 1];
  }

  /**
   * Moves the shown tick on, smoothly and a little behind the newest. Call it once for each picture.
   * @param {number} now From `performance.now()`.
   */
  advance(now) {
    const {clock} = this, elapsed = Math.max(0, now - clock.shownAt) / 1000;
    const behind = 2 * clock.interval + SLACK - (now - clock.heardAt) / 1000;
    const aim = this.tick - behind * clock.pace - Math.min(clock.lag, this.welcome.rate / 2);
    const next = clock.shown + elapsed * clock.pace, error = aim - next;
    const steered = Math.abs(error) > Math.max(clock.pace, 2) ? aim : next + error * Math.min(1, 3 * elapsed);
    clock.shown = Math.min(this.tick, Math.max(clock.shown, steered));
    clock.shownAt = now;
  }

  /**
   * Where to draw a body.
   * @param {number} id @returns {Pose | undefined}
   */
  pose(id, tick = this.clock.shown) {
    const track = this.tracks.get(id), {rate, velocity_step} = this.welcome;
    if (!track) return undefined;
    let index = track.states.length - 1;
    while (index > 0 && track.states[index].tick > tick) index--;
    const from = track.states[index], to = track.states[index + 1];
    if (tick <= from.tick) return from;
    if (to && (this.isExact || velocity_step > 0) && hasJumped(from, to, rate)) return from;
    if (to) return blend(from, to, (tick - from.tick) / (to.tick - from.tick));
    if (tick <= this.settled || this.paused || from.frozen) return from;
    const ahead = Math.min(LONGEST_GUESS, (tick - Math.max(from.tick, this.settled)) / rate);
    return {position: from.position.map((value, i) => value + from.velocity[i] * ahead), rotation: from.rotation};
  }

  // The rest is for the client to call.

  /**
   * False if it could not be decoded.
   * @param {import("./schema.js").Snapshot} snapshot
   */
  takeSnapshot(snapshot) {
    if (!this.blocks.store(snapshot)) return false;
    this.reach(snapshot.tick);
    this.clock.lag = Math.max(snapshot.lag, this.clock.lag * 0.99);
    if (++this.clock.parts < snapshot.parts) return true;
    this.settled = Math.max(this.settled, snapshot.tick - snapshot.lag);
    if (!snapshot.joining && !this.isComplete)
      this.isComplete = [...this.tracks.keys()].every(id => id > this.welcome.last_body || this.descriptions.has(id));
    return true;
  }

  /** @param {import("./schema.js").ExactState} exact */
  takeExactState(exact) {
    this.takeDescriptions(exact.descriptions);
    exact.ids.forEach((id, i) => {
      const part = (/** @type {number} */ from, /** @type {number} */ to) => exact.states.slice(13 * i + from, 13 * i + to);
      this.addState(id, -1, {
        tick: exact.tick, position: part(0, 3), rotation: part(3, 7), velocity: part(7, 10),
        angular_velocity: part(10, 13), asleep: Boolean(exact.flags[i] & 1), frozen: Boolean(exact.flags[i] & 2),
      });
    });
    exact.departures.forEach(id => this.forgetBody(id));
    if (exact.more) return;
    this.reach(exact.tick);
    this.settled = exact.tick;
    this.isComplete = true;
  }

  /** @param {Description[]} descriptions */
  takeDescriptions(descriptions) {
    for (const description of descriptions) this.descriptions.set(description.id, description);
  }

  /** @param {import("./schema.js").Departure} departure */
  takeDeparture({tick, bodies, blocks}) {
    bodies.forEach(id => this.forgetBody(id));
    blocks.forEach(block => this.blocks.forget(block, tick));
  }

  /** @param {import("./schema.js").Sheets} news */
  takeSheets(news) {
    if (news.reset) [this.players, this.properties, this.bodyProperties].forEach(map => map.clear());
    this.paused = news.paused;
    this.stillTicks = news.still_ticks;
    for (const sheet of news.sheets) {
      const values = this.propertiesOf(sheet);
      for (const {name = "", value} of sheet.properties)
        if (value && value.json) values.set(name, JSON.parse(value.json));
        else values.delete(name);
      if (sheet.gone && sheet.player) this.players.delete(sheet.player.id);
      else if (sheet.gone) this.bodyProperties.delete(sheet.body);
    }
  }

  /** @private @param {import("./schema.js").Sheet} sheet @returns {Properties} */
  propertiesOf({player, body}) {
    if (player) {
      const {values} = this.players.get(player.id) || {values: new Map()};
      this.players.set(player.id, Object.assign(player, {values}));
      return values;
    }
    const values = body ? this.bodyProperties.get(body) || new Map() : this.properties;
    if (body) this.bodyProperties.set(body, values);
    return values;
  }

  /**
   * A room in lockstep, or a recording, goes at its own pace.
   * @private @param {number} tick
   */
  reach(tick) {
    const {clock} = this, now = performance.now(), gap = (now - clock.heardAt) / 1000;
    if (tick <= this.tick) return;
    if (this.tick > 0 && gap < 2) {
      const weight = 0.05, interval = clock.interval + (gap - clock.interval) * weight;
      if (this.isExact) clock.pace = (clock.pace * clock.interval * (1 - weight) + (tick - this.tick) * weight) / interval;
      clock.interval = interval;
    }
    if (this.paused) this.stillTicks += tick - this.tick;
    this.tick = tick;
    clock.heardAt = now;
    clock.parts = 0;
  }

  /** @private @param {number} id @param {number} block @param {State} state */
  addState(id, block, state) {
    const track = this.tracks.get(id) || {states: [], block}, last = track.states[track.states.length - 1];
    this.tracks.set(id, track);
    if (last && last.tick > state.tick) return;
    track.block = block;
    // A body at rest gets no new states, so it began to move only after the last word on it.
    if (last && last.tick < this.settled && this.settled < state.tick) track.states.push({...last, tick: this.settled});
    if (last && last.tick === state.tick) track.states.pop();
    track.states.push(state);
    while (track.states.length > STATES_KEPT || (track.states.length > 2 && track.states[2].tick < this.clock.shown))
      track.states.shift();
  }

  /** @private @param {number} block @param {Map<number, State>} states */
  takeBlock(block, states) {
    for (const id of (this.residents.get(block) || new Map()).keys()) {
      const track = this.tracks.get(id);
      if (states.has(id) || !track || track.block !== block) continue;
      track.block = -1; // It may be on its way to another.
      if (!this.descriptions.has(id)) this.tracks.delete(id);
    }
    this.residents.set(block, states);
    states.forEach((state, id) => this.addState(id, block, state));
  }

  /** @private @param {number} id */
  forgetBody(id) {
    const track = this.tracks.get(id);
    this.descriptions.delete(id);
    if (track && track.block < 0) this.tracks.delete(id);
  }
}
