// Arrows for what pushes on the bodies, and marks for what holds them together.
import * as THREE from "./three.js";
import {BALL, CUBE, vector} from "./shapes.js";

const ARROW_COLORS = {thrust: "#ffa73a", force: "#ff6bd0", constraint: "#4fe3c1", ground: "#a5e06a", ray: "#6cc4ff"};
const STEEL = "#c4cddb", JOINT = "#ffffff", GRAVITY = 9.81, COILS = 12;

// Each runs from y = 0 to 1, with a radius of 1.
const SHAFT = new THREE.CylinderBufferGeometry(1, 1, 1, 10).translate(0, 0.5, 0);
const HEAD = new THREE.ConeBufferGeometry(1, 1, 16).translate(0, 0.5, 0);
const HELIX = Array.from({length: 8 * COILS + 1}, (_, i) => new THREE.Vector3().setFromCylindricalCoords(1, i * Math.PI / 4, i / 8 / COILS));
const UP = new THREE.Vector3(0, 1, 0);

function span(batch, from, to, radius) {
  const way = to.clone().sub(from), length = way.length();
  if (length < 1e-6) return;
  const turn = new THREE.Quaternion().setFromUnitVectors(UP, way.divideScalar(length));
  batch.add(new THREE.Matrix4().compose(from, turn, new THREE.Vector3(radius, length, radius)));
}

/** A point of a figure, or without one, of the world. */
const pointOn = (figure, at) => figure ? vector(at).applyMatrix4(figure.matrix) : vector(at);

export class Workings {
  constructor(bodies, batches, rods) {
    Object.assign(this, {figures: bodies.figures, world: bodies.world, batches, rods});
    /** The server's recent answers, oldest first. */
    this.answers = [];
  }

  take(answer) {
    this.answers = [...this.answers.slice(-15), answer];
  }

  /** `distance` is the camera's, by which no line gets too thin to see. */
  draw(distance, showsArrows) {
    while (this.answers.length > 1 && this.answers[1].tick <= this.world.shownTick) this.answers.shift();
    const {arrows = [], links = []} = this.answers.length ? this.answers[0].workings : {};
    this.hair = distance / 700;
    if (showsArrows) arrows.forEach(arrow => this.drawArrow(arrow));
    links.forEach(link => this.drawLink(link));
    this.rods.forEach(rod => this.drawRod(rod));
  }

  /** Its tip is at the point that is pushed, so a thruster's lies where its exhaust would. */
  drawArrow({kind, body, at, vector: components, local, level}) {
    const figure = this.figures.get(body), color = ARROW_COLORS[kind];
    if (!figure || !color) return;
    const tip = pointOn(figure, at), way = local ? vector(components).applyQuaternion(figure.rotation) : vector(components);
    if (kind === "ray") {
      span(this.batches.of(SHAFT, "plain", color), tip, way.add(tip), this.hair);
      return;
    }
    const {x, y, z} = figure.bounds.getSize(new THREE.Vector3()), size = Math.max(Math.cbrt(x * y * z), 22 * this.hair);
    const length = size * (kind === "thrust" ? 1.9 * level : Math.min(1.5 * Math.log2(1 + level / GRAVITY) + 0.3 * Math.min(level, 1), 4));
    const head = Math.min(0.4 * size, 0.5 * length), behind = share => way.clone().setLength(-share).add(tip);
    span(this.batches.of(SHAFT, "glow", color), behind(length), behind(head), 0.13 * head);
    span(this.batches.of(HEAD, "glow", color), behind(head), tip, 0.38 * head);
  }

  mark(geometry, finish, color, at, size) {
    this.batches.of(geometry, finish, color).add(new THREE.Matrix4().makeScale(size, size, size).setPosition(at));
  }

  drawSpring(from, to) {
    const turn = new THREE.Quaternion().setFromUnitVectors(UP, to.clone().sub(from).normalize());
    const frame = new THREE.Matrix4().compose(from, turn, new THREE.Vector3(3 * this.hair, from.distanceTo(to), 3 * this.hair));
    const points = HELIX.map(point => point.clone().applyMatrix4(frame)), batch = this.batches.of(SHAFT, "plain", STEEL);
    points.slice(1).forEach((point, i) => span(batch, points[i], point, 0.6 * this.hair));
  }

  drawLink({kind, a: idA, b: idB, at_a, at_b, axis, spring}) {
    const a = this.figures.get(idA), b = this.figures.get(idB), {hair} = this;
    if (!b || (idA && !a) || (kind === "mechanism" && this.rods.length)) return;
    const from = pointOn(a, at_a), to = pointOn(b, at_b);
    if (spring && this.answers[0].workings.links.length < 100) this.drawSpring(from, to);
    else span(this.batches.of(SHAFT, "plain", STEEL), from, to, hair);
    if (kind === "mechanism") return;
    if (kind === "distance") this.mark(BALL, "glow", JOINT, from, 2 * hair);
    else span(this.batches.of(SHAFT, "plain", STEEL), to, b.position, hair);
    this.mark(kind === "weld" || kind === "slider" ? CUBE : BALL, "glow", JOINT, to, kind === "weld" || kind === "slider" ? 4 * hair : 2 * hair);
    if (!axis.length) return;
    const reach = vector(axis).applyQuaternion(a ? a.rotation : new THREE.Quaternion()).multiplyScalar(14 * hair);
    span(this.batches.of(SHAFT, "glow", JOINT), to.clone().sub(reach), to.clone().add(reach), 0.5 * hair);
  }

  drawRod(rod) {
    const ends = [[rod.a, rod.at_a], [rod.b, rod.at_b]].map(([name, at]) => {
      const figure = name && this.figures.get(this.world.named(name));
      if (!name) this.mark(BALL, "plain", STEEL, vector(at), 5 * this.hair);
      return name && !figure ? undefined : pointOn(figure, at);
    });
    if (ends.every(Boolean)) span(this.batches.of(SHAFT, "plain", STEEL), ...ends, 1.6 * this.hair);
  }
}
