// Draws all that has one geometry and one material in one call. Each picture is put together afresh.
import * as THREE from "./three.js";
import {makeMaterial} from "./shapes.js";

/** This three.js keeps the last mesh's instances for the next if their geometry is the same object. */
const aliasOf = ({attributes, index}) => Object.assign(new THREE.BufferGeometry(), {attributes, index});

class Batch {
  constructor(group, geometry, finish, color) {
    Object.assign(this, {group, geometry: aliasOf(geometry), finish, material: makeMaterial(finish, color), count: 0});
    this.grow(16);
  }

  grow(capacity) {
    const old = this.mesh, isSolid = this.finish !== "glow" && this.finish !== "glass";
    this.mesh = Object.assign(new THREE.InstancedMesh(this.geometry, this.material, capacity),
      {frustumCulled: false, castShadow: isSolid && this.finish !== "terrain", receiveShadow: isSolid, renderOrder: this.finish === "glow" ? 2 : 0});
    this.mesh.instanceMatrix.setUsage(THREE.DynamicDrawUsage);
    if (old) this.mesh.instanceMatrix.array.set(old.instanceMatrix.array);
    this.group.remove(old);
    this.group.add(this.mesh);
  }

  /** Single precision holds only near the group's origin, so that is taken off first. */
  add({elements}) {
    if (this.count === this.mesh.instanceMatrix.count) this.grow(2 * this.count);
    const {array} = this.mesh.instanceMatrix, at = 16 * this.count++, origin = this.group.position;
    array.set(elements, at);
    array[at + 12] = elements[12] - origin.x;
    array[at + 13] = elements[13] - origin.y;
    array[at + 14] = elements[14] - origin.z;
  }
}

export class Batches {
  constructor(scene) {
    this.group = new THREE.Group();
    this.all = new Map();
    scene.add(this.group);
  }

  of(geometry, finish, color) {
    const key = `${geometry.id} ${finish} ${color}`;
    if (!this.all.has(key)) this.all.set(key, new Batch(this.group, geometry, finish, color));
    return this.all.get(key);
  }

  begin(origin) {
    this.group.position.copy(origin);
    for (const batch of this.all.values()) batch.count = 0;
  }

  end() {
    for (const {mesh, count} of this.all.values()) {
      Object.assign(mesh, {count, visible: count > 0});
      mesh.instanceMatrix.needsUpdate = true;
    }
  }

  dispose() {
    for (const {geometry, material} of this.all.values()) [geometry, material].forEach(resource => resource.dispose());
    this.group.parent.remove(this.group);
  }
}
