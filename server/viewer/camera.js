// A camera that circles a target, which may ride on a body. Dragging turns it, the other button or two fingers move it,
// and the wheel or a pinch zooms.
import * as THREE from "./three.js";

const CLICK = 4; // Pixels that a pointer may move, and still click.

/** Around the vertical, of the way that a craft's thrusters push it. */
function headingOf({body, rotation}) {
  const ahead = body.thrusters.reduce((sum, {direction}) => sum.add(new THREE.Vector3(...direction).normalize()), new THREE.Vector3());
  if (Math.hypot(ahead.x, ahead.z) < 0.1) ahead.set(0, 0, 1);
  ahead.applyQuaternion(rotation);
  return Math.atan2(ahead.x, ahead.z);
}

export class Camera {
  /** `clicked` gets a raycaster. */
  constructor(canvas, clicked) {
    this.camera = new THREE.PerspectiveCamera(42);
    this.target = new THREE.Vector3();
    this.orbit = new THREE.Spherical(20, 1.1, 0.6);
    /** "orbit", "follow" or "chase". */
    this.mode = "orbit";
    /** From the body that it follows to the target. */
    this.offset = new THREE.Vector3();
    this.pointers = new Map();
    Object.assign(this, {canvas, clicked, lead: 0, subject: 0});
    canvas.onpointerdown = event => this.press(event);
    canvas.onpointermove = event => this.drag(event);
    canvas.onpointerup = canvas.onpointercancel = event => this.release(event);
    canvas.oncontextmenu = event => event.preventDefault();
    canvas.addEventListener("wheel", event => this.zoom(Math.exp(event.deltaY * (event.deltaMode ? 0.04 : 0.001))), {passive: true});
  }

  get distance() {
    return this.orbit.radius;
  }

  look(eye, target) {
    this.target.copy(target);
    if (!eye.equals(target)) this.orbit.setFromVector3(eye.clone().sub(target));
  }

  /** `keepsTarget` leaves the target where it is beside the body, and else it glides there. */
  follow(mode, figure, keepsTarget = false) {
    Object.assign(this, {mode, subject: figure ? figure.id : 0, lead: Math.PI, glides: !keepsTarget});
    if (figure) this.offset.copy(this.target).sub(figure.position);
    if (figure && mode === "chase") this.orbit.set(8 * figure.radius, 1.3, this.orbit.theta);
    else if (figure && mode === "follow" && !keepsTarget) this.orbit.radius = Math.min(this.orbit.radius, 16 * figure.radius);
  }

  update(figures, seconds) {
    const {orbit, camera, target, offset} = this, figure = this.mode !== "orbit" && figures.get(this.subject);
    const ease = 1 - Math.exp(-4 * seconds);
    if (figure) target.copy(figure.position).add(offset.multiplyScalar(this.glides ? 1 - ease : 1));
    if (figure && this.mode === "chase") {
      const error = headingOf(figure) + this.lead - orbit.theta;
      orbit.theta += Math.atan2(Math.sin(error), Math.cos(error)) * ease;
    }
    camera.position.setFromSpherical(orbit.makeSafe()).add(target);
    camera.lookAt(target);
  }

  zoom(factor) {
    this.orbit.radius = THREE.Math.clamp(this.orbit.radius * factor, 0.02, 1e8);
  }

  pan(right, down) {
    const shift = new THREE.Vector3(-right, down, 0).multiplyScalar(0.77 * this.distance / this.canvas.clientHeight);
    shift.applyQuaternion(this.camera.quaternion);
    this.target.add(shift);
    this.offset.add(shift);
    this.glides = false;
  }

  press(event) {
    this.canvas.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, new THREE.Vector2(event.clientX, event.clientY));
    this.travel = this.pointers.size > 1 || event.button ? Infinity : 0;
  }

  drag(event) {
    const last = this.pointers.get(event.pointerId);
    if (!last) return;
    const place = new THREE.Vector2(event.clientX, event.clientY), {x, y} = place.clone().sub(last);
    const other = [...this.pointers.values()].find(pointer => pointer !== last);
    this.pointers.set(event.pointerId, place);
    this.travel += Math.hypot(x, y);
    if (other) {
      this.zoom((last.distanceTo(other) + 1) / (place.distanceTo(other) + 1));
      this.pan(x / 2, y / 2);
    } else if (event.buttons > 1) {
      this.pan(x, y);
    } else {
      this.orbit.set(this.distance, this.orbit.phi - y / 200, this.orbit.theta - x / 200);
      this.lead -= x / 200;
    }
  }

  release(event) {
    if (!this.pointers.delete(event.pointerId) || this.travel > CLICK) return;
    const raycaster = new THREE.Raycaster(), {clientWidth, clientHeight} = this.canvas;
    raycaster.setFromCamera({x: 2 * event.offsetX / clientWidth - 1, y: 1 - 2 * event.offsetY / clientHeight}, this.camera);
    this.clicked(raycaster);
  }
}
