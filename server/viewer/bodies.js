// The world's bodies as figures to draw and to click on.
import * as THREE from "./three.js";
import {BALL, CUBE, fetchedGeometry, placeShape, vector} from "./shapes.js";

const PALETTE = ["#4c9ffe", "#f2555a", "#f5c451", "#3dd6a0", "#b18cff", "#ff9457", "#45cfe6", "#f07cc0"];
const STATIC = "#3a465e", TERRAIN = "#437561", SENSOR = "#a8d4ff", METAL = "#2c3342";
const NOZZLE = new THREE.CylinderBufferGeometry(0.7, 1, 2.4, 16);
const UP = new THREE.Vector3(0, 1, 0), ONE = new THREE.Vector3(1, 1, 1);

/** Whether a name fits a pattern in which * stands for any text. */
function fits(name, pattern) {
  const pieces = pattern.split("*"), first = pieces.shift(), last = pieces.pop();
  if (last === undefined || !name.startsWith(first)) return name === pattern;
  const after = pieces.reduce((at, piece) => name.includes(piece, at) ? name.indexOf(piece, at) + piece.length : Infinity, first.length);
  return after <= name.length - last.length && name.endsWith(last);
}

function finishOf(shape, body, geometry) {
  if (shape.sensor) return "glass";
  if (shape.heightfield) return "terrain";
  if (shape.mesh || (body.motion === "static" && geometry !== BALL)) return "ground";
  if (geometry === CUBE) return "cube";
  return body.motion !== "static" && (shape.sphere || shape.capsule) ? "ball" : "plain";
}

export class Bodies {
  constructor(client, batches, colors) {
    Object.assign(this, {client, world: client.world, batches, colors});
    /** By id. Each has its `body`, `color`, `parts`, `bounds` and `radius`, and its pose as it was last drawn. */
    this.figures = new Map();
    this.geometries = new Map();
    this.fetching = 0;
  }

  cached(key, make) {
    if (!this.geometries.has(key)) this.geometries.set(key, make());
    return this.geometries.get(key);
  }

  colorOf(id, body) {
    const paint = this.colors.find(({bodies}) => fits(body.name, bodies));
    if (paint) return paint.color;
    if (body.motion !== "static") return PALETTE[(id - 1) % PALETTE.length];
    return body.shapes.some(shape => shape.heightfield) ? TERRAIN : STATIC;
  }

  addShape(figure, shape, fetched) {
    const {geometry, matrix} = placeShape(shape, fetched, this.cached.bind(this));
    const finish = finishOf(shape, figure.body, geometry), color = shape.sensor && figure.color === STATIC ? SENSOR : figure.color;
    figure.parts.push({batch: this.batches.of(geometry, finish, color), matrix, isGlass: shape.sensor});
    if (!geometry.boundingBox) geometry.computeBoundingBox();
    figure.bounds.union(geometry.boundingBox.clone().applyMatrix4(matrix));
    figure.radius = figure.bounds.getSize(new THREE.Vector3()).length() / 2;
  }

  addNozzles(figure) {
    for (const {position, direction} of figure.body.thrusters) {
      const turn = new THREE.Quaternion().setFromUnitVectors(UP, vector(direction).normalize());
      const size = Math.min(0.13 * figure.radius, 0.4 * Math.min(...figure.bounds.getSize(new THREE.Vector3()).toArray()));
      const matrix = new THREE.Matrix4().compose(vector(position), turn, ONE.clone().multiplyScalar(size));
      figure.parts.push({batch: this.batches.of(NOZZLE, "plain", METAL), matrix});
      // One that is mounted clear of the hull gets a strut.
      const tip = vector(position), root = figure.bounds.clampPoint(tip, new THREE.Vector3());
      if (root.equals(tip)) continue;
      const strut = new THREE.Matrix4().lookAt(root, tip, UP).scale(new THREE.Vector3(size, size / 2, root.distanceTo(tip)));
      figure.parts.push({batch: this.batches.of(CUBE, "plain", METAL), matrix: strut.setPosition(root.lerp(tip, 0.5))});
    }
  }

  fetchShape(figure, {shape, hash}) {
    this.fetching++;
    return this.client.geometry(hash)
      .then(fetched => this.addShape(figure, figure.body.shapes[shape], this.cached(hash, () => fetchedGeometry(fetched))),
        () => undefined) // The body or the connection has gone.
      .finally(() => this.fetching--);
  }

  makeFigure(description) {
    const {id, body, geometries} = description;
    const figure = {
      id, description, body, color: this.colorOf(id, body), parts: [], bounds: new THREE.Box3(), radius: 0.5,
      position: new THREE.Vector3(), rotation: new THREE.Quaternion(), matrix: new THREE.Matrix4(),
    };
    body.shapes.filter(shape => shape.box || shape.sphere || shape.capsule).forEach(shape => this.addShape(figure, shape));
    Promise.all(geometries.map(name => this.fetchShape(figure, name))).then(() => figure.parts.length && this.addNozzles(figure));
    return figure;
  }

  /** Brings the figures to the world's shown tick. */
  update() {
    const {world, figures} = this;
    for (const id of figures.keys())
      if (!world.descriptions.has(id)) figures.delete(id);
    for (const [id, description] of world.descriptions) {
      const pose = world.pose(id);
      if (!pose) continue;
      if (!figures.has(id) || figures.get(id).description !== description) figures.set(id, this.makeFigure(description));
      const {matrix, position, rotation} = figures.get(id);
      matrix.compose(position.fromArray(pose.position), rotation.fromArray(pose.rotation), ONE);
    }
  }

  draw() {
    const placed = new THREE.Matrix4();
    for (const figure of this.figures.values())
      for (const {batch, matrix} of figure.parts) batch.add(placed.multiplyMatrices(figure.matrix, matrix));
  }

  /** The box around the figures that pass a test. */
  extent(accepts) {
    const box = new THREE.Box3();
    for (const figure of this.figures.values())
      if (accepts(figure) && figure.parts.length) box.union(figure.bounds.clone().applyMatrix4(figure.matrix));
    return box;
  }

  /** The id of the first body along a ray, or 0. A sensor counts only if nothing solid lies behind it. */
  pick(raycaster) {
    const probe = new THREE.Mesh(undefined, new THREE.MeshBasicMaterial({side: THREE.DoubleSide}));
    let best = {id: 0, distance: Infinity};
    for (const figure of this.figures.values()) {
      for (const {batch, matrix, isGlass} of figure.parts) {
        probe.geometry = batch.geometry;
        probe.matrixWorld.multiplyMatrices(figure.matrix, matrix);
        const [hit] = raycaster.intersectObject(probe), distance = hit ? hit.distance + (isGlass ? 1e12 : 0) : Infinity;
        if (distance < best.distance) best = {id: figure.id, distance};
      }
    }
    return best.id;
  }
}
