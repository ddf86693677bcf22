// Protobuf, by the table that the build makes from the .proto files.
//
// A message is a plain object with the schema's field names. An enum is its name in lower case, a hash is a bigint,
// and any other integer is a number, which is exact up to 2^53. A decoded message inherits the defaults of the fields
// that were absent.
import {messages} from "./schema.js";

/**
 * @typedef {{number: number, name: string, type: string, of?: string, names?: Record<number, string>,
 *   absent?: number | string, repeated?: boolean}} Field
 */

const VARINT = 0, EIGHT_BYTES = 1, COUNTED = 2, FOUR_BYTES = 5;

/** @type {Record<string, number>} */
const WIRE_TYPES = {
  int: VARINT, sint: VARINT, uint: VARINT, bool: VARINT, enum: VARINT, double: EIGHT_BYTES, fixed64: EIGHT_BYTES,
  string: COUNTED, bytes: COUNTED, message: COUNTED, float: FOUR_BYTES,
};

const textDecoder = new TextDecoder("utf-8", {ignoreBOM: true}), textEncoder = new TextEncoder();

/** @param {Field} field */
function defaultOf({type, absent, names, repeated}) {
  if (repeated) return Object.freeze([]);
  if (WIRE_TYPES[type] === COUNTED) return absent;
  if (names) return names[Number(absent || 0)];
  if (type === "bool") return Boolean(absent);
  return type === "fixed64" ? BigInt(0) : absent || 0;
}

const layouts = Object.fromEntries(Object.entries(messages).map(([name, fields]) => [name, {
  byNumber: new Map(fields.map(field => [field.number, field])),
  byName: new Map(fields.map(field => [field.name, field])),
  defaults: Object.fromEntries(fields.map(field => [field.name, defaultOf(field)])),
}]));

/**
 * Whether a decoded message had that field on the wire.
 * @param {object} message @param {string} name
 */
export function has(message, name) {
  return Object.prototype.hasOwnProperty.call(message, name);
}

class Reader {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.at = 0;
  }

  /**
   * Steps over some bytes, and returns where they began.
   * @param {number} count
   */
  take(count) {
    this.at += count;
    if (this.at > this.bytes.length) throw new RangeError("the message is cut short");
    return this.at - count;
  }

  varint() {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.take(1)];
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  /** A negative one takes 64 bits, of which the first 32 tell all. */
  int32() {
    const start = this.at;
    this.varint();
    return this.bytes.subarray(start, Math.min(this.at, start + 5)).reduce((sum, byte, i) => sum | (byte & 127) << 7 * i, 0);
  }

  counted() {
    return this.bytes.subarray(this.take(this.varint()), this.at);
  }

  /** @param {Field} field @returns {unknown} */
  value({type, of = "", names = {}}) {
    switch (type) {
    case "uint": return this.varint();
    case "sint": return unzigzag(this.varint());
    case "int": return this.int32();
    case "bool": return this.varint() !== 0;
    case "enum": return names[this.varint()] || "unknown";
    case "float": return this.view.getFloat32(this.take(4), true);
    case "double": return this.view.getFloat64(this.take(8), true);
    case "fixed64": return this.view.getBigUint64(this.take(8), true);
    case "string": return textDecoder.decode(this.counted());
    case "bytes": return this.counted();
    default: return this.message(of, this.varint() + this.at);
    }
  }

  /** @param {number} wireType */
  skip(wireType) {
    if (wireType === VARINT) this.varint();
    else this.take(wireType === COUNTED ? this.varint() : wireType === FOUR_BYTES ? 4 : 8);
  }

  /** @param {Field} field @param {number} wireType @param {unknown[]} list */
  items(field, wireType, list) {
    const end = wireType === WIRE_TYPES[field.type] ? this.at + 1 : this.varint() + this.at;
    while (this.at < end) list.push(this.value(field));
    return list;
  }

  /** @param {string} type @param {number} end */
  message(type, end) {
    const {byNumber, defaults} = layouts[type], message = Object.create(defaults);
    while (this.at < end) {
      const tag = this.varint(), field = byNumber.get(tag >>> 3);
      if (!field) this.skip(tag & 7);
      else if (!field.repeated) message[field.name] = this.value(field);
      else message[field.name] = this.items(field, tag & 7, has(message, field.name) ? message[field.name] : []);
    }
    return message;
  }
}

/** @param {number} value */
const unzigzag = value => value % 2 ? -(value + 1) / 2 : value / 2;

/** @param {number[]} out @param {number | bigint} value */
function putVarint(out, value) {
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest >= 128; rest >>= BigInt(7)) out.push(Number(rest & BigInt(127)) | 128);
  out.push(Number(rest));
}

/** @param {number[]} out @param {Uint8Array} bytes */
function putCounted(out, bytes) {
  putVarint(out, bytes.length);
  for (const byte of bytes) out.push(byte);
}

/** @param {Field} field @param {string} name */
function numberNamed({name: key, names = {}}, name) {
  const entry = Object.entries(names).find(([, spelling]) => spelling === name);
  if (!entry) throw new TypeError(`${key} is one of ${Object.values(names).join(", ")}, not "${name}"`);
  return Number(entry[0]);
}

/** @param {number[]} out @param {Field} field @param {any} value */
function putValue(out, field, value) {
  const wireType = WIRE_TYPES[field.type], scratch = new DataView(new ArrayBuffer(8));
  putVarint(out, field.number * 8 + wireType);
  switch (field.type) {
  case "sint": return putVarint(out, value < 0 ? -2 * value - 1 : 2 * value);
  case "enum": return putVarint(out, numberNamed(field, value));
  case "string": return putCounted(out, textEncoder.encode(value));
  case "bytes": return putCounted(out, value);
  case "message": return putCounted(out, encode(field.of || "", value));
  case "float": scratch.setFloat32(0, value, true); break;
  case "double": scratch.setFloat64(0, value, true); break;
  case "fixed64": scratch.setBigUint64(0, value, true); break;
  default: return putVarint(out, value);
  }
  out.push(...new Uint8Array(scratch.buffer, 0, wireType === FOUR_BYTES ? 4 : 8));
}

/**
 * Throws on a field that the schema lacks.
 * @param {string} type @param {object} message @returns {Uint8Array}
 */
export function encode(type, message) {
  /** @type {number[]} */
  const out = [];
  for (const [name, value] of Object.entries(message)) {
    const field = layouts[type].byName.get(name);
    if (!field) throw new TypeError(`a ${type} has no field "${name}"`);
    if (value === undefined || value === null) continue;
    for (const item of field.repeated ? value : [value]) putValue(out, field, item);
  }
  return Uint8Array.from(out);
}

/**
 * Throws on a message that is malformed.
 * @param {string} type @param {Uint8Array} bytes @returns {any}
 */
export function decode(type, bytes) {
  return new Reader(bytes).message(type, bytes.length);
}
