// A connection to a Thrustline server, for a browser. docs/viewer.md shows its use.
import {decode, encode, has} from "./codec.js";
import {World} from "./world.js";

export {has, World};

/**
 * @typedef {import("./schema.js").ServerMessage} ServerMessage
 * @typedef {import("./schema.js").Shape} Shape
 * @typedef {{resolve: (value: any) => void, reject: (error: Error) => void}} Waiter
 * @typedef {object} Options
 * @property {string} [token] For a server with a key. It travels as it is, so the address should be wss: or https:.
 * @property {string} [room]
 * @property {string} [name]
 * @property {string} [seat]
 * @property {"spectator" | "player" | "operator"} [role]
 * @property {boolean} [visitor] Takes no seat, and is not announced.
 * @property {boolean} [lobby] Enters no room, and comes only to make requests.
 * @property {boolean} [events] Asks for the world's events.
 * @property {{radius?: number, center?: number[], follow?: boolean, budget?: number}} [interest]
 */

const CONTROL = 0, STATE = 1;
const MAX_ACTION_BYTES = 900; // Of those in one Input, which leaves room for the rest of it.
const HEARTBEAT = 40, PROBE_PATIENCE = 2000; // ms

/** Why the server refused something or ended the connection. */
export class Refused extends Error {
  /** @param {string | undefined} reason @param {{cause?: string, key?: string, ending?: import("./schema.js").Ending}} details */
  constructor(reason, {cause, key, ending} = {}) {
    super(reason);
    /** A Dismissal's, or "closed", or "lost". */
    this.cause = cause;
    /** The field at fault. */
    this.key = key;
    this.ending = ending;
  }
}

/** @param {string} token */
function ticketOf(token) {
  const parts = /^([\w-]+\.[\w-]+)\.([\w-]{43})$/.exec(token.trim());
  if (!parts) throw new Refused("the token is malformed: it should be three parts, joined by dots", {cause: "bad_token"});
  const signature = atob(parts[2].replace(/-/g, "+").replace(/_/g, "/"));
  return {claims: parts[1], signature: Uint8Array.from(signature, letter => letter.charCodeAt(0))};
}

/**
 * Resolves once the server has let the client in.
 * @param {string | URL} address The viewer's, such as "http://127.0.0.1:8080/".
 * @param {Options} options
 * @returns {Promise<Client>}
 */
export function connect(address, options = {}) {
  return new Promise((resolve, reject) => new Client(address, options, {resolve, reject}));
}

/**
 * Its events have a `detail`: "welcome" (the new World, when the room starts over), "message" ({tick, name, data}),
 * "event" (an Event), "spawned" (a Spawned), "released", "refusal" and "close" (each a Refused).
 */
export class Client extends EventTarget {
  /** @param {string | URL} address @param {Options} options @param {Waiter} entry */
  constructor(address, {token, events, ...hello}, entry) {
    super();
    const ticket = token && ticketOf(token), url = new URL("socket", address);
    url.protocol = url.protocol.replace("http", "ws");
    /** It is replaced when the room starts over. In the lobby it stays empty. */
    this.world = new World(decode("Welcome", new Uint8Array()));
    this.role = "";
    this.receivedBytes = 0;
    this.sentBytes = 0;
    /**
     * Set once the connection has ended.
     * @type {Refused | undefined}
     */
    this.ending = undefined;

    /** @private @type {Map<string, Waiter>} */
    this.waiters = new Map([["entry", entry]]);
    /** @private @type {Map<bigint, {shape: Promise<Shape>, parts: Uint8Array[], size: number}>} */
    this.geometries = new Map();
    /** @private */
    this.asked = 0;
    /** @private */
    this.outbox = emptyOutbox();
    /** @private */
    this.heartbeat = setInterval(() => this.sendInput(), HEARTBEAT);
    /** @private */
    this.socket = new WebSocket(url.href);
    this.socket.binaryType = "arraybuffer";
    this.socket.onopen = () => {
      if (ticket) this.post({ticket});
      const features = ["lockstep", "properties", ...events ? ["events"] : []];
      this.post({hello: {min_version: 1, max_version: 1, features, ...hello}});
    };
    this.socket.onmessage = event => this.receive(new Uint8Array(event.data));
    this.socket.onerror = this.socket.onclose = () => this.end(new Refused(
      this.role ? "the connection was lost" : "the server cannot be reached, or does not allow this page's origin",
      {cause: "lost"}));
  }

  /**
   * Issues commands that act in one step, such as `{throttle: {body: "heli", thruster: "left", value: 1}}`.
   * @param {...object} commands
   * @returns {number} The action's, which a "refusal" or a "spawned" names.
   */
  act(...commands) {
    const {outbox, world} = this, seen = world.welcome.history > 0 ? world.shownTick || world.tick : undefined;
    const stamp = {number: outbox.lastAction + 1, tick: world.tick};
    const whole = {...stamp, commands: commands.map(command => ({seen, ...command}))}, content = encode("Action", whole);
    const fits = content.length <= MAX_ACTION_BYTES;
    if (!fits) this.post({enclosure: {action: stamp.number, content, epoch: world.welcome.epoch}});
    outbox.actions.push(fits ? {action: whole, size: content.length + 3} : {action: {...stamp, enclosed: true}, size: 24});
    outbox.lastAction++;
    this.sendInput();
    return stamp.number;
  }

  /**
   * A message to the rules.
   * @param {string} name @param {unknown} [data]
   */
  send(name, data) {
    return this.act({send: {name, data: data === undefined ? undefined : {json: JSON.stringify(data)}}});
  }

  /** In lockstep: asks for ticks, and resolves when they are done. One step is under way at a time. */
  step(ticks = 1) {
    const {outbox} = this;
    if (outbox.step) return Promise.reject(new Refused("a step is already under way"));
    outbox.step = {number: ++outbox.lastStep, ticks, action: outbox.lastAction};
    this.sendInput();
    return this.expect("step");
  }

  /**
   * @param {object} query Such as `{inspect: {body: "heli"}}`.
   * @returns {Promise<import("./schema.js").Answer>}
   */
  ask(query) {
    this.post({question: {number: ++this.asked, query}});
    return this.expect(`reply ${this.asked}`);
  }

  /**
   * @param {object} request An operator's, such as `{rooms: {}}`.
   * @returns {Promise<import("./schema.js").Response>}
   */
  request(request) {
    this.post({request: {...request, number: ++this.asked}});
    return this.expect(`reply ${this.asked}`);
  }

  /** @returns {Promise<import("./schema.js").Status>} */
  probe() {
    // The server leaves a probe unanswered while the client is behind with its reading.
    const post = () => this.post({probe: {}}), timer = setInterval(post, PROBE_PATIENCE);
    post();
    return this.expect(`status ${++this.asked}`).finally(() => clearInterval(timer));
  }

  /**
   * The hull, mesh or heightfield that a description names.
   * @param {bigint} hash @returns {Promise<Shape>}
   */
  geometry(hash) {
    const known = this.geometries.get(hash);
    if (known) return known.shape;
    // One at a time keeps within the server's window, however many there are.
    const previous = this.lastFetch || Promise.resolve();
    const shape = previous.then(() => {
      this.post({fetch: {hash}});
      return this.expect(`geometry ${hash}`);
    });
    /** @private @type {Promise<unknown> | undefined} */
    this.lastFetch = shape.catch(() => this.geometries.delete(hash));
    this.geometries.set(hash, {shape, parts: [], size: 0});
    return shape;
  }

  /** @param {Options["interest"]} interest */
  setInterest(interest) {
    this.post({interest});
  }

  /** Leaves for good, so that the seat is free at once. */
  close() {
    this.post({goodbye: {}});
    this.end(new Refused("the connection was closed", {cause: "closed"}));
  }

  // Sending

  /** @private @param {number} channel @param {Uint8Array} bytes */
  transmit(channel, bytes) {
    if (this.socket.readyState !== WebSocket.OPEN) return;
    const frame = new Uint8Array(1 + bytes.length);
    frame[0] = channel;
    frame.set(bytes, 1);
    this.socket.send(frame);
    this.sentBytes += frame.length;
  }

  /** @private @param {object} message */
  post(message) {
    this.transmit(CONTROL, encode("ClientMessage", message));
  }

  /** @private */
  sendInput() {
    const {outbox, world} = this;
    if (!world.welcome.version) return;
    let room = MAX_ACTION_BYTES + 3;
    // A step waits for its actions, and their receipts for the step. So each Input goes on where the last stopped.
    const after = outbox.step && outbox.lastRepeated || undefined;
    const actions = outbox.actions.filter(({action, size}) => action.number > (after || 0) && (room -= size) >= 0)
      .map(({action}) => action);
    const last = actions.length ? actions[actions.length - 1].number : 0;
    outbox.lastRepeated = last < outbox.lastAction ? last : 0;
    this.transmit(STATE, encode("Input", {
      epoch: world.welcome.epoch, tick: world.tick, acknowledgments: outbox.acknowledgments.splice(0).slice(-8), actions,
      after, undecodable: outbox.undecodable, step: outbox.step,
    }));
  }

  // Receiving

  /** @private @param {string} key @returns {Promise<any>} */
  expect(key) {
    return new Promise((resolve, reject) => this.ending ? reject(this.ending) : this.waiters.set(key, {resolve, reject}));
  }

  /** @private @param {string} key @param {unknown} outcome */
  settle(key, outcome) {
    const waiter = this.waiters.get(key);
    this.waiters.delete(key);
    if (waiter && outcome instanceof Error) waiter.reject(outcome);
    else if (waiter) waiter.resolve(outcome);
  }

  /** @private @param {string} prefix @param {unknown} outcome */
  settleAll(prefix, outcome) {
    [...this.waiters.keys()].filter(key => key.startsWith(prefix)).forEach(key => this.settle(key, outcome));
  }

  /** @private @param {string} type @param {unknown} [detail] */
  emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, {detail}));
  }

  /** @private @param {Refused} ending */
  end(ending) {
    if (this.ending) return;
    this.ending = ending;
    clearInterval(this.heartbeat);
    this.socket.close();
    this.settleAll("", ending);
    this.emit("close", ending);
  }

  /** @private @param {Uint8Array} frame */
  receive(frame) {
    if (this.ending) return;
    this.receivedBytes += frame.length;
    if (frame[0] === STATE) this.takeSnapshot(decode("Snapshot", frame.subarray(1)));
    else this.takeMessage(decode("ServerMessage", frame.subarray(1)));
  }

  /** @private @param {import("./schema.js").Receipt | undefined} receipt */
  takeReceipt(receipt) {
    if (receipt) this.outbox.actions = this.outbox.actions.filter(({action}) => action.number > receipt.action);
  }

  /** @private @param {import("./schema.js").Snapshot} snapshot */
  takeSnapshot(snapshot) {
    const {outbox, world} = this, {tick} = snapshot;
    if (!world.welcome.version || snapshot.epoch !== world.welcome.epoch || snapshot.echo || snapshot.own) return;
    this.takeReceipt(snapshot.receipt);
    if (world.takeSnapshot(snapshot)) {
      if (!outbox.acknowledgments.some(entry => entry.tick === tick)) outbox.acknowledgments.push({tick, parts: BigInt(0)});
      outbox.acknowledgments[outbox.acknowledgments.length - 1].parts |= BigInt(1) << BigInt(snapshot.part);
      if (tick > (outbox.undecodable || 0)) outbox.undecodable = undefined;
    } else {
      outbox.undecodable = tick;
    }
    // A hidden page's timers nearly stop, and its messages do not.
    if (snapshot.part + 1 === snapshot.parts) this.sendInput();
  }

  /** @private @param {import("./schema.js").ExactState} exact */
  takeExactState(exact) {
    this.world.takeExactState(exact);
    this.takeReceipt(exact.receipt);
    if (exact.more || !this.outbox.step || exact.step !== this.outbox.step.number) return;
    this.outbox.step = undefined;
    this.settle("step", undefined);
  }

  /** @private @param {import("./schema.js").GeometryPart} part */
  takeGeometry({hash, size, data = new Uint8Array()}) {
    const whole = this.geometries.get(hash);
    if (!whole) return;
    whole.parts.push(data);
    whole.size += data.length;
    if (whole.size < size) return;
    const bytes = new Uint8Array(whole.size);
    whole.parts.splice(0).reduce((at, part) => (bytes.set(part, at), at + part.length), 0);
    this.settle(`geometry ${hash}`, size ? decode("Shape", bytes) : new Refused("no body has that geometry"));
  }

  /** @private @param {import("./schema.js").Welcome} welcome */
  startOver(welcome) {
    this.world = new World(welcome);
    this.outbox = emptyOutbox();
    this.settle("step", new Refused("the room has started over"));
    this.emit("welcome", this.world);
  }

  /** @private @param {ServerMessage} message */
  takeMessage(message) {
    const {welcome, dismissal, reply, response, notice, refusal = message.rejection} = message;
    const entry = welcome || message.admission;
    if (welcome) this.startOver(welcome);
    if (entry) {
      this.role = entry.role;
      this.settle("entry", this);
    }
    if (dismissal) this.end(new Refused(dismissal.reason, dismissal));
    if (message.descriptions) this.world.takeDescriptions(message.descriptions.descriptions);
    if (message.departure) this.world.takeDeparture(message.departure);
    if (message.sheets) this.world.takeSheets(message.sheets);
    if (message.exact) this.takeExactState(message.exact);
    if (message.geometry) this.takeGeometry(message.geometry);
    if (message.status) this.settleAll("status", message.status);
    if (reply) this.settle(`reply ${reply.question}`, reply.answer || new Refused(reply.reason, reply));
    if (response) this.settle(`reply ${response.request}`, response.reason ? new Refused(response.reason) : response);
    if (notice) this.emit("message", {tick: notice.tick, name: notice.name, data: parse(notice.data)});
    if (message.events) message.events.events.forEach(event => this.emit("event", event));
    if (refusal) this.emit("refusal", Object.assign(new Refused(refusal.reason), refusal));
    if (message.spawned) this.emit("spawned", message.spawned);
    if (message.released) this.emit("released");
  }
}

/**
 * The value of a free-form field, or undefined.
 * @param {import("./schema.js").FreeForm | undefined} field
 */
export function parse(field) {
  return field && field.json ? JSON.parse(field.json) : undefined;
}

/** What goes into the next Input. */
function emptyOutbox() {
  return {
    actions: /** @type {{action: {number: number, enclosed?: boolean}, size: number}[]} */ ([]),
    acknowledgments: /** @type {{tick: number, parts: bigint}[]} */ ([]),
    undecodable: /** @type {number | undefined} */ (undefined),
    step: /** @type {{number: number, ticks: number, action: number} | undefined} */ (undefined),
    lastAction: 0,
    lastRepeated: 0,
    lastStep: 0,
  };
}
