// Building the page. Whatever comes from the server goes in as a text node, and so stays text.

export const byId = id => document.getElementById(id);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(child => child !== undefined && child !== false));
  return node;
}

/** `build` runs only if `data` has changed, so that a button stays put under the pointer. An empty node is hidden. */
export function fill(node, data, build) {
  const text = JSON.stringify(data);
  if (node.shown === text) return;
  node.shown = text;
  node.replaceChildren(...build(data).filter(Boolean));
}

/** From pairs of a name and its values. */
export const table = rows => element("table", {}, ...rows.map(([name, ...values]) => element("tr", {},
  element("th", {}, name), ...values.map(value => element("td", {colSpan: values.length === 1 ? 3 : 1}, value)))));

export const fixed = value => Math.abs(value) >= 1e6 ? value.toExponential(2) : (Math.abs(value) < 0.005 ? 0 : value).toFixed(2);

/** With three digits and a prefix, as in "1.25 kJ". */
export function measure(value, unit) {
  const size = Math.abs(value), power = size < 1e-6 ? 0 : Math.min(4, Math.floor(Math.log10(size * 1.0005) / 3));
  return `${size < 1e-6 ? 0 : (value / 1000 ** power).toPrecision(3)} ${["µ", "m", "", "k", "M", "G", "T"][power + 2]}${unit}`;
}

/** Any JSON value, in few characters. */
export function brief(value) {
  if (typeof value === "number") return Number.isInteger(value) ? `${value}` : fixed(value);
  if (typeof value !== "object" || value === null) return `${value}`;
  if (Array.isArray(value)) return `[${value.map(brief).join(", ")}]`;
  const inner = item => item && typeof item === "object" && !Array.isArray(item) ? `(${brief(item)})` : brief(item);
  return Object.entries(value).map(([name, item]) => `${name} ${inner(item)}`).join(", ");
}

export function say(text) {
  const log = byId("log"), line = element("li", {}, text);
  log.append(line);
  if (log.children.length > 6) log.firstChild.remove();
  setTimeout(() => line.remove(), 6000);
}
