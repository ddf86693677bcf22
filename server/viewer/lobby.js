// What an operator's page has beside its room: the list of rooms, and a recording's controls.
import {byId, element, fill, say} from "./dom.js";
import {button} from "./panels.js";
import {repeat} from "./room.js";
import {connect} from "./thrustline.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 16], MAX_LISTED = 200;

const clockText = seconds => `${Math.floor(seconds / 60)}:${(Math.floor(10 * seconds) % 600 / 10).toFixed(1).padStart(4, "0")}`;

export class Lobby {
  constructor(page) {
    Object.assign(this, {page, rooms: [], scenes: []});
    byId("seek").oninput = () => (this.isSeeking = true);
    byId("seek").onchange = event => this.order({play: {room: this.current.name, tick: Number(event.target.value)}})
      .then(() => (this.isSeeking = false));
    byId("pause").onclick = () => this.togglePause();
  }

  get current() {
    return this.page.room && this.rooms.find(({name}) => name === this.page.room.world.welcome.room);
  }

  get isRecording() {
    return Boolean(this.current && this.current.playback);
  }

  get isOpen() {
    return Boolean(this.client && !this.client.ending);
  }

  /** Only an operator may list rooms, so for anyone else this leaves the lists empty. */
  async open(options) {
    const client = await connect(location.href, {...options, lobby: true}), stopper = new AbortController();
    if (client.role !== "operator") return client.close();
    this.client = client;
    client.addEventListener("close", () => stopper.abort());
    this.scenes = (await client.request({scenes: {}}).catch(() => this)).scenes;
    await this.refresh();
    repeat(stopper.signal, () => this.refresh().then(() => this.isRecording ? 200 : 1000));
    return undefined;
  }

  async refresh() {
    this.rooms = (await this.client.request({rooms: {}})).rooms;
    this.showRooms();
    this.showPlayback();
  }

  /** Resolves to the Response, or to nothing after showing a refusal. */
  order(request) {
    return this.client.request(request).then(response => this.refresh().then(() => response)).catch(error => say(error.message));
  }

  async create(scene) {
    const response = await this.order({create: {scene}});
    if (response) this.page.enter({room: response.rooms[0].name});
  }

  async togglePause() {
    const {name: room, paused, tick, playback} = this.current;
    if (paused && tick >= playback.last_tick) await this.order({play: {room, tick: playback.first_tick}});
    await this.order({[paused ? "resume" : "pause"]: {room}});
  }

  showRooms() {
    const rooms = this.rooms.slice(0, MAX_LISTED).map(room => ({
      name: room.name, isCurrent: room === this.current,
      detail: [room.scene, room.seats && `${room.seated}/${room.seats}`, room.paused && "paused"].filter(Boolean).join(" · "),
    }));
    const scenes = this.isRecording ? [] : this.scenes;
    fill(byId("rooms"), [rooms, scenes, this.rooms.length], () => [
      element("h2", {}, `Rooms · ${this.rooms.length}`),
      element("nav", {}, ...rooms.map(({name, detail, isCurrent}) => element("button",
        {className: isCurrent ? "on" : "", onclick: () => this.page.enter({room: name})}, name, element("small", {}, detail)))),
      scenes.length && element("select", {ariaLabel: "New room", onchange: ({target}) => {
        this.create(target.value);
        target.selectedIndex = 0;
        target.blur();
      }}, element("option", {}, "New room…"), ...scenes.map(scene => element("option", {value: scene}, scene))),
    ]);
  }

  showPlayback() {
    byId("playback").hidden = !this.isRecording;
    if (!this.isRecording) return;
    const {name: room, paused, tick, rate, playback} = this.current, seek = byId("seek");
    Object.assign(seek, {min: playback.first_tick, max: playback.last_tick}, this.isSeeking ? {} : {value: tick});
    byId("pause").textContent = paused ? "Play" : "Pause";
    byId("position").textContent = `${clockText(seek.value / rate)} / ${clockText(playback.last_tick / rate)}`;
    fill(byId("speeds"), [room, playback.speed], () => SPEEDS.map(speed =>
      button(`${speed}×`, () => this.order({play: {room, speed}}), {className: speed === playback.speed ? "on" : ""})));
  }
}
