// Where bodies have been, and beams, as ribbons that face the camera.
import * as THREE from "./three.js";

const MAX_TRAILS = 32, POINTS = 400, SECONDS = 8, MAX_BEAMS = 64, BEAM_MS = 350;
const MAX_VERTICES = 6 * (MAX_TRAILS * POINTS + MAX_BEAMS);

function makeMesh() {
  const geometry = new THREE.BufferGeometry();
  for (const [name, size] of [["position", 3], ["tint", 4]])
    geometry.setAttribute(name, new THREE.BufferAttribute(new Float32Array(size * MAX_VERTICES), size).setUsage(THREE.DynamicDrawUsage));
  const material = new THREE.ShaderMaterial({
    transparent: true, depthWrite: false, side: THREE.DoubleSide,
    vertexShader: `attribute vec4 tint; varying vec4 shade;
      void main() { shade = tint; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }`,
    fragmentShader: "varying vec4 shade; void main() { gl_FragColor = shade; }",
  });
  return Object.assign(new THREE.Mesh(geometry, material), {frustumCulled: false, renderOrder: 1});
}

export class Trails {
  constructor(scene, bodies) {
    Object.assign(this, {bodies, mesh: makeMesh(), paths: new Map(), beams: []});
    scene.add(this.mesh);
  }

  flash(from, to) {
    this.beams = [...this.beams.slice(1 - MAX_BEAMS), {points: [from, to].map(end => new THREE.Vector3(...end)), born: performance.now()}];
  }

  /** The favorites first, then craft that move, then whatever else does if there is little of it. */
  choose(favorites) {
    const {figures, world} = this.bodies, movers = [...figures.values()].filter(({body}) => body.motion !== "static");
    const moves = ({id}) => this.paths.has(id) || (world.state(id) && !world.state(id).asleep && world.state(id).velocity.some(Boolean));
    const others = movers.filter(figure => (movers.length <= MAX_TRAILS || figure.body.thrusters.length) && moves(figure));
    return new Set([...favorites.filter(id => figures.has(id)), ...others.slice(0, MAX_TRAILS - favorites.length).map(({id}) => id)]);
  }

  /** Samples the world's poses between two pictures, so that a slow screen gets the same curve. */
  extend(id) {
    const {world} = this.bodies, now = world.shownTick, life = SECONDS * world.welcome.rate, gap = life / (POINTS - 2);
    const path = (this.paths.get(id) || []).filter(({tick}) => tick > now - life);
    for (let tick = path.length ? path[path.length - 1].tick + gap : now; tick <= now && world.pose(id); tick += gap)
      path.push(Object.assign(new THREE.Vector3(...world.pose(id, tick).position), {tick}));
    this.paths.set(id, path);
    return [...path, Object.assign(this.bodies.figures.get(id).position.clone(), {tick: now})];
  }

  /** `opacity` takes a point, and `joins` two in a row. */
  ribbon(points, color, width, opacity, joins = () => true) {
    const {position, tint} = this.mesh.geometry.attributes, origin = this.mesh.position, corner = new THREE.Vector3();
    const sides = points.map((point, i) => {
      const along = points[Math.min(i + 1, points.length - 1)].clone().sub(points[Math.max(i - 1, 0)]), sight = point.clone().sub(origin);
      return along.cross(sight).setLength(width * sight.length());
    });
    for (let i = 1; i < points.length && this.count < MAX_VERTICES; i++) {
      if (!joins(points[i - 1], points[i])) continue;
      for (const [n, sign] of [[i - 1, 1], [i - 1, -1], [i, 1], [i, 1], [i - 1, -1], [i, -1]]) {
        corner.copy(points[n]).sub(origin).addScaledVector(sides[n], sign).toArray(position.array, 3 * this.count);
        tint.setXYZW(this.count++, color.r, color.g, color.b, opacity(points[n]));
      }
    }
  }

  drawTrail(id) {
    const {world, figures} = this.bodies, life = SECONDS * world.welcome.rate, points = this.extend(id);
    const steps = points.map((point, i) => point.distanceTo(points[Math.max(i - 1, 0)]));
    const jumps = new Set(points.filter((_, i) => steps[i] > 1 + 5 * Math.max(steps[i - 1] || 0, steps[i + 1] || 0)));
    this.ribbon(points, new THREE.Color(figures.get(id).color), 0.0018, ({tick}) => 0.85 * (1 - (world.shownTick - tick) / life) ** 1.5,
      (from, to) => !jumps.has(to) && !from.equals(to));
    if (points[0].tick < world.shownTick - 0.9 * life && !steps.some(Boolean)) this.paths.delete(id);
  }

  /** `favorites` are ids. Without them, there are no trails. */
  draw(eye, now, favorites) {
    const chosen = favorites ? this.choose(favorites) : new Set(), {geometry, position} = this.mesh;
    position.copy(eye);
    this.count = 0;
    for (const id of this.paths.keys())
      if (!chosen.has(id)) this.paths.delete(id);
    chosen.forEach(id => this.drawTrail(id));
    // Each is shown once at least, however slow the screen.
    for (const {points, born} of this.beams)
      this.ribbon(points, new THREE.Color("#fff1b8"), 0.0025, () => Math.max(0.15, 1 - (now - born) / BEAM_MS));
    this.beams = this.beams.filter(({born}) => now - born < BEAM_MS);
    geometry.setDrawRange(0, this.count);
    for (const attribute of Object.values(geometry.attributes))
      Object.assign(attribute, {needsUpdate: true, updateRange: {offset: 0, count: Math.max(1, this.count * attribute.itemSize)}});
  }

  dispose() {
    this.mesh.geometry.dispose();
    this.mesh.material.dispose();
    this.mesh.parent.remove(this.mesh);
  }
}
