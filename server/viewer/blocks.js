// The plain encoding of snapshots, as docs/protocol.md specifies it.

const SLOTS = 64, INTEGERS = 14, VERSIONS_KEPT = 64;
const FIELDS = [[0, 1], [1, 2], [2, 5], [5, 8], [8, 11], [11, 14]];

/**
 * @typedef {import("./schema.js").Snapshot} Snapshot
 * @typedef {import("./schema.js").Slice} Slice
 * @typedef {import("./schema.js").Welcome} Welcome
 * @typedef {{integers: Float64Array, stored: Uint8Array, complete: boolean, carried: number}} Version
 */

/** @param {Slice} slice @param {Version | undefined} baseline @param {Version} version */
function applySlice(slice, baseline, version) {
  const {integers} = version, from = slice.first * INTEGERS, to = slice.end * INTEGERS;
  if (baseline) integers.set(baseline.integers.subarray(from, to), from);
  else integers.fill(0, from, to);
  let next = 0;
  slice.slots.forEach((slot, index) => FIELDS.forEach(([first, end], bit) => {
    if (slice.fields[index] >> bit & 1)
      for (let i = first; i < end; i++) integers[slot * INTEGERS + i] += slice.deltas[next++];
  }));
  version.stored.fill(1, slice.first, slice.end);
  version.complete = version.stored.every(Boolean);
}

/** @param {Float64Array} slot @param {number} tick @param {Welcome} steps @returns {import("./world.js").State} */
function stateOf(slot, tick, steps) {
  const scaled = (/** @type {number} */ at, /** @type {number} */ step) =>
    [slot[at] * step, slot[at + 1] * step, slot[at + 2] * step];
  const rotation = scaled(5, Math.SQRT1_2 / (2 ** (steps.rotation_bits - 1) - 1));
  rotation.splice(slot[1] & 3, 0, Math.sqrt(Math.max(0, 1 - Math.hypot(...rotation) ** 2)));
  return {
    tick, position: scaled(2, steps.position_step), rotation, velocity: scaled(8, steps.velocity_step),
    angular_velocity: scaled(11, steps.velocity_step), asleep: Boolean(slot[1] & 4), frozen: Boolean(slot[1] & 8),
  };
}

/** Each block's recent versions. */
export class Blocks {
  /**
   * @param {Welcome} welcome
   * @param {(block: number, states: Map<number, import("./world.js").State>) => void} changed Gets all of a block's
   *   bodies, whenever it has a newer version.
   */
  constructor(welcome, changed) {
    this.welcome = welcome;
    this.changed = changed;
    /** @type {Map<number, {versions: Map<number, Version>, newest: number}>} */
    this.blocks = new Map();
  }

  /**
   * Stores nothing, and returns false, if a baseline is missing.
   * @param {Snapshot} snapshot
   */
  store(snapshot) {
    const baselines = snapshot.slices.map(slice => {
      const block = this.blocks.get(slice.block);
      return block && slice.baseline ? block.versions.get(snapshot.tick - slice.age - slice.baseline) : undefined;
    });
    if (baselines.some((version, i) => snapshot.slices[i].baseline && !(version && version.complete))) return false;
    snapshot.slices.forEach((slice, i) => this.storeSlice(slice, baselines[i], snapshot.tick));
    return true;
  }

  /** @private @param {Slice} slice @param {Version | undefined} baseline @param {number} now */
  storeSlice(slice, baseline, now) {
    const tick = now - slice.age, block = this.blocks.get(slice.block) || {versions: new Map(), newest: -1};
    const version = block.versions.get(tick) ||
      {integers: new Float64Array(SLOTS * INTEGERS), stored: new Uint8Array(SLOTS), complete: false, carried: 0};
    this.blocks.set(slice.block, block);
    block.versions.set(tick, version);
    if (block.versions.size > VERSIONS_KEPT) block.versions.delete(Math.min(...block.versions.keys()));
    applySlice(slice, baseline, version);
    version.carried = now;
    if (!version.complete || tick <= block.newest) return;
    block.newest = tick;
    const states = new Map();
    for (let at = 0; at < version.integers.length; at += INTEGERS)
      if (version.integers[at])
        states.set(version.integers[at], stateOf(version.integers.subarray(at, at + INTEGERS), tick, this.welcome));
    this.changed(slice.block, states);
  }

  /**
   * @param {number} number Of a block that has departed.
   * @param {number} since
   */
  forget(number, since) {
    const block = this.blocks.get(number);
    if (!block) return;
    for (const [tick, version] of block.versions)
      if (version.carried < since) block.versions.delete(tick);
    if (block.versions.has(block.newest)) return;
    block.newest = -1;
    this.changed(number, new Map());
  }
}
