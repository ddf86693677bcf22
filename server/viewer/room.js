// All that the page does with one world, from its Welcome until the next or the connection's end.
import * as THREE from "./three.js";
import {Batches} from "./batches.js";
import {Bodies} from "./bodies.js";
import {brief, byId, say} from "./dom.js";
import {showBody, showClock, showGame, showKeys, showSeats} from "./panels.js";
import {Pilot} from "./pilot.js";
import {Plots} from "./plots.js";
import {vector} from "./shapes.js";
import {Refused} from "./thrustline.js";
import {Trails} from "./trails.js";
import {Workings} from "./workings.js";

const NO_VIEW = {eye: [], target: [], seat_camera: "follow", colors: [], rods: [], beams: []};
const BYTES_A_MS = 100; // The most that asking for the workings may cost.

const isPoint = value => Array.isArray(value) && value.length === 3 && value.every(Number.isFinite);

/** Runs a task again and again until the signal aborts, resting for the ms that it returns. */
export async function repeat(signal, task) {
  while (!signal.aborted) {
    const rest = await task().catch(error => {
      if (error instanceof Refused) return 500;
      throw error;
    });
    await new Promise(resolve => setTimeout(resolve, rest));
  }
}

export class Room {
  /** `page` has the stage, the camera, the toggles, the player's `wish`, and `enter` to act on another. */
  constructor(page, client, outline) {
    const {scene} = page.stage;
    Object.assign(this, {page, client, outline, world: client.world, view: outline.view || NO_VIEW, selected: 0, own: []});
    this.stopper = new AbortController();
    this.batches = new Batches(scene);
    this.bodies = new Bodies(client, this.batches, this.view.colors);
    this.workings = new Workings(this.bodies, this.batches, this.view.rods);
    this.trails = new Trails(scene, this.bodies);
    this.plots = new Plots();
    const {signal} = this.stopper;
    this.pilot = page.wish.plays && new Pilot(client, outline.keys, signal);
    if (page.wish.body) client.act({take: {body: page.wish.body}});
    client.addEventListener("message", ({detail}) => this.hear(detail), {signal});
    client.addEventListener("refusal", ({detail}) => this.refused(detail), {signal});
    [this.askWorkings, this.askStatus, this.showPanels].forEach(task => repeat(signal, task.bind(this)));
    if (this.pilot && this.world.isExact) repeat(signal, () => this.keepPace());
    byId("description").textContent = outline.description;
  }

  dispose() {
    this.stopper.abort();
    this.batches.dispose();
    this.trails.dispose();
  }

  // Asking and hearing

  async askWorkings() {
    const answer = await this.client.ask({workings: {}}), {arrows, links, energy} = answer.workings;
    if (this.stopper.signal.aborted) return 0;
    this.workings.take(answer);
    this.plots.takeEnergy(energy);
    return Math.max(50, (45 * arrows.length + 80 * links.length) / BYTES_A_MS, this.world.descriptions.size / 100);
  }

  async askStatus() {
    this.plots.takeStatus(await this.client.probe(), this.client);
    return 500;
  }

  /** A room in lockstep waits for its players, so this one asks for ticks as the clock would. */
  async keepPace() {
    const started = performance.now(), {rate} = this.world.welcome, ticks = Math.ceil(rate / 30);
    await this.client.step(ticks);
    return started + 1000 * ticks / rate - performance.now();
  }

  hear({name, data}) {
    if (this.view.beams.includes(name) && data && isPoint(data.from) && isPoint(data.to)) this.trails.flash(data.from, data.to);
    else say(data === undefined ? name : `${name}: ${brief(data)}`);
  }

  /** The first action is the one that takes the body. */
  refused({message, action}) {
    say(message);
    if (action === 1 && this.page.wish.body) this.page.enter({room: this.world.welcome.room});
  }

  // The panels

  seatChoices() {
    const {world, outline, page} = this, {room} = world.welcome, players = [...world.players.values()];
    if (page.wish.plays) return [{label: "Leave", wish: {room}}];
    if (this.client.role === "spectator" || page.lobby.isRecording) return [];
    if (outline.seats.length) {
      return outline.seats.slice(0, 12).map(({name, count}) => {
        const seated = players.filter(({seat}) => seat === name), isWaiting = seated.some(({away}) => away);
        const disabled = seated.length >= count && !isWaiting;
        return {label: `Join ${name} ${seated.length}/${count}`, wish: {room, plays: true, seat: name}, disabled};
      });
    }
    const flies = figure => figure && figure.body.name && figure.body.motion === "dynamic" && figure.body.thrusters.length;
    const chosen = this.bodies.figures.get(this.selected), craft = [...this.bodies.figures.values()].filter(flies);
    const offered = flies(chosen) && craft.length > 4 ? [chosen] : craft.slice(0, 4);
    return offered.map(({body}) => ({label: `Fly ${body.name}`, wish: {room, plays: true, body: body.name}}));
  }

  async showPanels() {
    const {world, page} = this, figure = this.bodies.figures.get(this.selected);
    if (this.pilot) this.findOwnBodies();
    showClock(world);
    showGame(world);
    showSeats(this.seatChoices(), wish => page.enter(wish));
    showKeys(this.pilot);
    showBody(world, figure, this.inspection);
    this.plots.draw();
    if (figure && figure.body.name) this.inspection = await this.client.ask({inspect: {body: figure.body.name}});
    return 100;
  }

  findOwnBodies() {
    const {world, page, bodies} = this, self = world.players.get(world.welcome.player), had = this.own[0];
    const ids = page.wish.body ? [world.named(page.wish.body)] : self ? self.bodies : [];
    const isReady = id => bodies.figures.has(id) && (id === had || !bodies.fetching);
    this.own = this.isFramed ? ids.filter(isReady) : [];
    this.pilot.fly(this.own.map(id => bodies.figures.get(id).body));
    if (this.own[0] === had || !this.own.length) return;
    this.selected = this.own[0];
    this.setCamera(this.view.seat_camera);
  }

  // The picture

  /** It follows the chosen body, or else the player's, or else the first that can move. */
  setCamera(mode) {
    const {figures} = this.bodies, moves = figure => figure && figure.body.motion !== "static";
    this.page.camera.follow(mode, [figures.get(this.selected), figures.get(this.own[0]), ...figures.values()].find(moves));
  }

  select(raycaster) {
    this.selected = this.bodies.pick(raycaster);
  }

  frame() {
    const {view, bodies, page: {camera}} = this, followed = bodies.figures.get(view.follow && this.world.named(view.follow));
    const movers = bodies.extent(figure => figure === followed || (!followed && figure.body.motion !== "static"));
    const box = movers.isEmpty() ? bodies.extent(() => true) : movers, base = followed ? followed.position : vector([]);
    const target = view.target.length || view.eye.length ? vector(view.target).add(base) : box.getCenter(new THREE.Vector3());
    const size = box.isEmpty() ? 10 : box.getSize(new THREE.Vector3()).length();
    camera.look(view.eye.length ? vector(view.eye).add(base) : vector([0.7, 0.6, 1.1]).multiplyScalar(size + 2).add(target), target);
    camera.follow(followed ? "follow" : "orbit", followed, true);
    if (followed) this.selected = followed.id;
  }

  /** Under all that is fixed. Where nothing is, it lies well below what moves. */
  layGrid() {
    const {bodies, page: {stage, camera}} = this, all = bodies.extent(() => true);
    const solid = bodies.extent(({body}) => body.motion === "static" && body.shapes.some(shape => !shape.sensor && !shape.sphere));
    const lowest = Math.min(all.isEmpty() ? 0 : all.min.y, camera.target.y) - camera.distance / 3;
    stage.layGrid(solid.isEmpty() ? lowest : solid.min.y - camera.distance / 500, camera.distance);
  }

  /** While the world is still coming. A room that is entered again keeps its camera. */
  settle() {
    const {world, view, page} = this;
    this.isSettled = world.isComplete && !this.bodies.fetching;
    if (!this.isFramed && (this.isSettled || (view.eye.length && !view.follow))) {
      if (page.framedRoom !== world.welcome.room) this.frame();
      else this.selected = page.lastSelected;
      page.framedRoom = world.welcome.room;
      this.isFramed = true;
    }
    this.layGrid();
  }

  draw(now, seconds) {
    const {world, bodies, batches, page} = this, {camera, toggles} = page;
    world.advance(now);
    bodies.update();
    if (!this.isSettled) this.settle();
    camera.update(bodies.figures, seconds);
    batches.begin(camera.target);
    bodies.draw();
    this.workings.draw(camera.distance, toggles.arrows);
    batches.end();
    this.trails.draw(camera.camera.position, now, toggles.trails && [this.selected, this.own[0]]);
    this.placeMarker(bodies.figures.get(this.selected));
  }

  placeMarker(figure) {
    const marker = byId("marker"), {camera} = this.page.camera;
    camera.updateMatrixWorld();
    const shows = figure && figure.body.motion !== "static" && !this.own.includes(figure.id);
    const spot = shows && figure.position.clone().setY(figure.bounds.clone().applyMatrix4(figure.matrix).max.y).project(camera);
    marker.hidden = !spot || !(Math.abs(spot.z) < 1);
    if (marker.hidden) return;
    marker.textContent = figure.body.name || `body ${figure.id}`;
    Object.assign(marker.style, {left: `${50 + 50 * spot.x}%`, top: `${50 - 50 * spot.y}%`});
  }
}
