// The convex hull of some points. The server sends a hull as its author gave it, with no faces.
import * as THREE from "./three.js";

/** Four of the points that span a volume, each as far as can be from those before it. */
function tetrahedron(points) {
  const farthest = measure => points.reduce((best, point, i) => measure(point) > measure(points[best]) ? i : best, 0);
  const a = farthest(point => point.x), b = farthest(point => point.distanceTo(points[a]));
  const c = farthest(point => new THREE.Triangle(points[a], points[b], point).getArea());
  const base = new THREE.Plane().setFromCoplanarPoints(points[a], points[b], points[c]);
  const d = farthest(point => Math.abs(base.distanceToPoint(point)));
  return base.distanceToPoint(points[d]) < 0 ? [a, b, c, d] : [a, c, b, d];
}

/** Three indices for each triangle, counter-clockwise from outside. */
export function hullFaces(xyz) {
  const points = Array.from({length: xyz.length / 3}, (_, i) => new THREE.Vector3().fromArray(xyz, 3 * i));
  const face = (...corners) => ({corners, plane: new THREE.Plane().setFromCoplanarPoints(...corners.map(i => points[i]))});
  const [a, b, c, d] = tetrahedron(points), tolerance = 1e-6 * points[a].distanceTo(points[b]);
  let faces = [face(a, b, c), face(a, d, b), face(b, d, c), face(c, d, a)];
  points.forEach((point, index) => {
    const isLit = ({plane}) => plane.distanceToPoint(point) > tolerance;
    const edges = faces.filter(isLit).flatMap(({corners: [i, j, k]}) => [[i, j], [j, k], [k, i]]);
    const lit = new Set(edges.map(String)), horizon = edges.filter(([from, to]) => !lit.has(String([to, from])));
    if (edges.length) faces = [...faces.filter(old => !isLit(old)), ...horizon.map(([from, to]) => face(from, to, index))];
  });
  return faces.flatMap(({corners}) => corners);
}
