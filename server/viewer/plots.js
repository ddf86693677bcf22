// Live plots of the last half minute.
import {byId, measure} from "./dom.js";

const WINDOW_MS = 30000;

class Plot {
  /** Each sample has a value for each color. The first is the one in the caption. */
  constructor(id, unit, colors) {
    Object.assign(this, {canvas: byId(id).querySelector("canvas"), caption: byId(id).querySelector("output"), unit, colors});
    this.clear();
  }

  clear(caption = "") {
    this.samples = [];
    this.caption.value = caption;
  }

  add(...values) {
    const time = performance.now();
    if (!values.every(Number.isFinite)) return;
    this.samples = [...this.samples.filter(sample => sample.time > time - WINDOW_MS), {time, values}];
    this.caption.value = measure(values[0], this.unit);
  }

  draw() {
    const {canvas, samples} = this, pen = canvas.getContext("2d"), margin = 3 * devicePixelRatio;
    const width = canvas.width = canvas.clientWidth * devicePixelRatio, height = canvas.height = canvas.clientHeight * devicePixelRatio;
    if (samples.length < 2) return;
    const all = samples.flatMap(({values}) => values), low = Math.min(0, ...all), high = Math.max(low + 1e-9, 0, ...all);
    const start = samples[0].time, duration = samples[samples.length - 1].time - start;
    const y = value => margin + (height - 2 * margin) * (high - value) / (high - low);
    [...this.colors.entries()].reverse().forEach(([series, color]) => {
      pen.beginPath();
      for (const {time, values} of samples) pen.lineTo(width * (time - start) / duration, y(values[series]));
      Object.assign(pen, {strokeStyle: color, fillStyle: `${color}1c`, lineWidth: 1.4 * devicePixelRatio, lineJoin: "round"});
      pen.stroke();
      pen.lineTo(width, y(0));
      pen.lineTo(0, y(0));
      pen.fill();
    });
  }
}

/** The mean and the longest, in s, of the ticks between two Statuses. */
function tickTimes(before, after) {
  const counts = after.tick_times.map((count, i) => count - (before.tick_times[i] || 0)), seconds = i => 2 ** (i / 8) / 1e6;
  const total = counts.reduce((sum, count) => sum + count, 0);
  return [counts.reduce((sum, count, i) => sum + count * seconds(i), 0) / total, seconds(counts.map(Boolean).lastIndexOf(true))];
}

export class Plots {
  constructor() {
    this.energy = new Plot("energy", "J", ["#e8edf5", "#ffa73a", "#4c9ffe"]);
    this.tickTime = new Plot("tick-time", "s", ["#3dd6a0", "#2a6b5c"]);
    this.bandwidth = new Plot("bandwidth", "B/s", ["#b18cff", "#5d4f8a"]);
  }

  takeEnergy(energy) {
    if (energy) this.energy.add(energy.total, energy.kinetic, energy.potential);
    else this.energy.clear("hidden");
  }

  takeStatus(status, {receivedBytes, sentBytes}) {
    const {last} = this, time = performance.now(), rate = bytes => 1000 * bytes / (time - last.time);
    if (last) this.tickTime.add(...tickTimes(last.status, status));
    if (last) this.bandwidth.add(rate(receivedBytes - last.receivedBytes), rate(sentBytes - last.sentBytes));
    this.last = {time, status, receivedBytes, sentBytes};
  }

  draw() {
    [this.energy, this.tickTime, this.bandwidth].forEach(plot => plot.draw());
  }
}
