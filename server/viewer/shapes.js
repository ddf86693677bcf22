// A body's shapes as geometry, and the materials that they are drawn in.
import * as THREE from "./three.js";
import {hullFaces} from "./hull.js";
import {LINES} from "./stage.js";

export const CUBE = new THREE.BoxBufferGeometry(1, 1, 1);
export const BALL = new THREE.SphereBufferGeometry(1, 32, 20);

export const vector = list => new THREE.Vector3().fromArray(list.length ? list : [0, 0, 0]);
const quaternion = list => new THREE.Quaternion().fromArray(list.length ? list : [0, 0, 0, 1]).normalize();

function capsule({radius, length}) {
  const geometry = new THREE.SphereBufferGeometry(radius, 24, 17), {position} = geometry.attributes;
  for (let i = 0; i < position.count; i++) position.setY(i, position.getY(i) + Math.sign(position.getY(i)) * length / 2);
  return geometry;
}

function triangles(positions, indices) {
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.Float32BufferAttribute(positions, 3));
  geometry.setIndex(new THREE.Uint32BufferAttribute(indices, 1));
  return geometry;
}

function heightfield({columns, rows, spacing, heights}) {
  const positions = new Float32Array(3 * heights.length), indices = new Uint32Array(6 * (columns - 1) * (rows - 1));
  heights.forEach((height, i) => positions.set([i % columns * spacing, height, Math.floor(i / columns) * spacing], 3 * i));
  for (let row = 0, next = 0; row + 1 < rows; row++)
    for (let i = row * columns; i + 1 < (row + 1) * columns; i++, next += 6)
      indices.set([i, i + columns, i + columns + 1, i, i + columns + 1, i + 1], next);
  return triangles(positions, indices);
}

/** Of a hull, a mesh or a heightfield that has been fetched. Only the last is shaded smoothly. */
export function fetchedGeometry({hull, mesh, heightfield: field}) {
  const geometry = field ? heightfield(field) :
    (hull ? triangles(hull.points.xyz, hullFaces(hull.points.xyz)) : triangles(mesh.vertices.xyz, mesh.indices)).toNonIndexed();
  geometry.computeVertexNormals();
  return geometry;
}

/** Shapes of one kind share a geometry where a scale can tell them apart. `cached` takes a key and a way to make one. */
export function placeShape(shape, fetched, cached) {
  const {box, sphere, capsule: pill} = shape;
  const scale = vector(box ? box.size : Array(3).fill(sphere ? sphere.radius : 1));
  const geometry = fetched || (pill ? cached(`capsule ${pill.radius} ${pill.length}`, () => capsule(pill)) : box ? CUBE : BALL);
  return {geometry, matrix: new THREE.Matrix4().compose(vector(shape.position), quaternion(shape.rotation), scale)};
}

/** Adds to what the standard material does with its color. The code can read `place`, which `placed` gives. */
function decorate(material, placed, code) {
  const patch = shader => {
    shader.vertexShader = `varying vec3 place, facing;\n${shader.vertexShader}`.replace("#include <fog_vertex>",
      `$&\nplace = ${placed}; facing = mat3(instanceMatrix) * normal;`);
    shader.fragmentShader = `varying vec3 place, facing;\n${LINES}\n${shader.fragmentShader}`.replace("#include <color_fragment>", `$&\n${code}`);
  };
  // three.js tells programs apart by this function's text.
  material.onBeforeCompile = Object.assign(patch, {toString: () => code});
  return material;
}

const IN_WORLD = "(modelMatrix * instanceMatrix * vec4(position, 1.0)).xyz";

/** What lets the eye see a size, a slope or a spin. */
const MARKINGS = {
  ground: [IN_WORLD, `diffuseColor.rgb *= 1.0 + step(0.5, normalize(facing).y) *
    max(0.12 * lines(place.xz + 0.003, 1.0), 0.3 * lines(place.xz + 0.003, 10.0));`],
  terrain: [IN_WORLD, `diffuseColor.rgb *= 0.35 + 0.65 * pow(abs(normalize(facing).y), 4.0) +
    0.22 * lines(place.yy + 0.003, 0.5) + 0.07 * lines(place.xz, 2.0);`],
  cube: ["position", `vec3 rim = 1.0 - min((0.5 - abs(place)) / max(1.2 * fwidth(place), 1e-5), 1.0);
    diffuseColor.rgb *= 1.0 - 0.35 * clamp(rim.x + rim.y + rim.z - 1.0, 0.0, 1.0);`],
  ball: ["position", "diffuseColor.rgb *= 1.0 - 0.16 * step(0.0, place.x * place.y * place.z);"],
};

/** `finish` is one of the markings, or "plain", "glass" or "glow". */
export function makeMaterial(finish, color) {
  if (finish === "glow") return new THREE.MeshBasicMaterial({color, depthTest: false, transparent: true, opacity: 0.92, fog: false});
  if (finish === "glass") return new THREE.MeshLambertMaterial({color, transparent: true, opacity: 0.18, depthWrite: false});
  const isSurface = finish === "ground" || finish === "terrain";
  const material = new THREE.MeshPhongMaterial({color, shininess: 30, specular: isSurface ? 0 : 0x222222});
  if (isSurface) Object.assign(material, {side: THREE.DoubleSide, shadowSide: THREE.BackSide});
  return MARKINGS[finish] ? decorate(material, ...MARKINGS[finish]) : material;
}
