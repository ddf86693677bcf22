// The renderer, the lights, and the grid that gives empty space a scale.
import * as THREE from "./three.js";

const HAZE = 0x141c2b;

// Lines at every multiple of a step, a pixel wide, that fade out before they crowd.
export const LINES = `
float lines(vec2 at, float step) {
  vec2 cell = at / step, pixel = max(fwidth(cell), 1e-5);
  vec2 line = (1.0 - min(abs(fract(cell - 0.5) - 0.5) / pixel, 1.0)) * (1.0 - smoothstep(0.02, 0.25, pixel));
  return max(line.x, line.y);
}`;

function makeGrid() {
  const material = new THREE.ShaderMaterial({
    transparent: true, depthWrite: false, side: THREE.DoubleSide, uniforms: {unit: {value: 1}},
    vertexShader: `varying vec2 place, edge;
      void main() {
        edge = position.xz;
        place = (modelMatrix * vec4(position, 1.0)).xz;
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
      }`,
    fragmentShader: `varying vec2 place, edge;
      uniform float unit;
      ${LINES}
      void main() {
        float line = max(max(0.25 * lines(place, 0.1 * unit), 0.45 * lines(place, unit)), lines(place, 10.0 * unit));
        gl_FragColor = vec4(0.5, 0.64, 0.86, 0.55 * line * pow(max(0.0, 1.0 - length(edge)), 2.0));
      }`,
  });
  return new THREE.Mesh(new THREE.PlaneBufferGeometry(2, 2).rotateX(-Math.PI / 2), material);
}

export class Stage {
  constructor(canvas) {
    const context = canvas.getContext("webgl2", {antialias: true, alpha: true});
    if (!context) throw new Error("This browser has no WebGL 2, which the viewer needs.");
    this.renderer = new THREE.WebGLRenderer({canvas, context, alpha: true});
    this.renderer.shadowMap.enabled = true;
    this.renderer.shadowMap.type = THREE.PCFSoftShadowMap;
    this.scene = new THREE.Scene();
    this.scene.fog = new THREE.Fog(HAZE);
    this.sun = new THREE.DirectionalLight(0xfff3e0, 0.72);
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.set(2048, 2048);
    this.sun.shadow.bias = -0.0004;
    this.grid = makeGrid();
    this.scene.add(new THREE.HemisphereLight(0xdbe7ff, 0x9aa3bd, 0.66), this.sun, this.sun.target, this.grid);
  }

  /** Puts the grid at a height, with lines that suit a world of that size. */
  layGrid(height, size) {
    this.grid.position.y = height;
    this.grid.material.uniforms.unit.value = 10 ** Math.round(Math.log10(size / 35));
  }

  /** The light, the haze and the grid all keep to the part of the world that the camera shows. */
  render({camera, target, distance}) {
    const {renderer, sun, grid, scene} = this, canvas = renderer.domElement, reach = 1.5 * distance + 5;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map(size => Math.ceil(size * Math.min(devicePixelRatio, 2)));
    if (canvas.width !== width || canvas.height !== height) renderer.setSize(width, height, false);
    Object.assign(camera, {aspect: width / height, near: distance / 50, far: 40 * distance + 1000});
    camera.updateProjectionMatrix();
    Object.assign(scene.fog, {near: 1.2 * distance, far: 5 * distance + 200});
    sun.target.position.copy(target);
    sun.position.set(-0.5, 1.1, 0.65).multiplyScalar(2 * reach).add(target);
    Object.assign(sun.shadow.camera, {left: -reach, right: reach, top: reach, bottom: -reach, far: 6 * reach});
    sun.shadow.camera.updateProjectionMatrix();
    grid.position.set(target.x, grid.position.y, target.z);
    grid.scale.setScalar(4 * (distance + Math.abs(target.y - grid.position.y)));
    renderer.render(scene, camera);
  }
}
