// The page: which room it is in and as whom, and the loop that draws it.
import {Camera} from "./camera.js";
import {brief, byId, say} from "./dom.js";
import {Lobby} from "./lobby.js";
import {Room} from "./room.js";
import {Stage} from "./stage.js";
import {Refused, connect, parse} from "./thrustline.js";

const RETRY_MS = 2000;
const PASSING_CAUSES = ["lost", "shutdown"], TOKEN_CAUSES = ["no_token", "bad_token", "expired_token"];

function showNotice(text, {offersRetry = false, wantsToken = false} = {}) {
  byId("notice").hidden = !text;
  byId("notice-text").textContent = text;
  byId("token").hidden = !wantsToken;
  byId("retry").hidden = !offersRetry;
}

class Page {
  /** `settings` come after the address's #, which a browser sends to no server. */
  constructor(settings) {
    this.stage = new Stage(byId("world"));
    this.camera = new Camera(byId("world"), raycaster => this.room && this.room.select(raycaster));
    this.lobby = new Lobby(this);
    this.toggles = {arrows: true, trails: true};
    this.token = settings.get("token") || undefined;
    this.name = settings.get("name") || sessionStorage.name || `pilot-${Math.random().toString(36).slice(2, 6)}`;
    sessionStorage.name = this.name;
    this.attempt = this.drawnAt = 0;
    this.wireControls();
    this.enter({room: settings.get("room") || undefined});
    requestAnimationFrame(now => this.draw(now));
  }

  wireControls() {
    for (const node of byId("cameras").children) node.onclick = () => this.room && this.room.setCamera(node.value);
    for (const node of byId("toggles").children)
      node.onclick = () => (this.toggles[node.value] = node.classList.toggle("on"));
    byId("notice").onsubmit = event => {
      event.preventDefault();
      this.token = byId("token").value || this.token;
      byId("token").value = "";
      this.enter({room: this.wish.room});
    };
    // Or the next press of the space bar would click it again.
    document.addEventListener("click", event => event.detail && event.target.closest("button") && event.target.closest("button").blur());
  }

  /** A wish has a `room`, and to take part `plays` with a `seat` or a `body`. Otherwise the page only looks on. */
  async enter(wish) {
    const attempt = ++this.attempt, {token, name} = this, isStale = () => attempt !== this.attempt;
    if (this.client) this.client.close();
    this.wish = wish;
    try {
      if (!this.lobby.isOpen) await this.lobby.open({token});
      const {rooms, isOpen} = this.lobby;
      if (isOpen && !wish.room && !rooms.length) return showNotice("No room is open. Create one under Rooms.");
      const room = wish.room || (isOpen ? (rooms.find(each => each.name === "main") || rooms[0]).name : undefined);
      const client = await connect(location.href, wish.plays ? {token, room, name, seat: wish.seat, role: "player"} : {token, room, visitor: true});
      return isStale() ? client.close() : this.adopt(client);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      return isStale() ? undefined : this.explain(error);
    }
  }

  adopt(client) {
    const {room} = client.world.welcome;
    this.client = client;
    this.wish.room = room;
    client.addEventListener("welcome", () => this.show(client));
    client.addEventListener("close", ({detail}) => detail.cause !== "closed" && this.explain(detail));
    document.title = `${room} · Thrustline`;
    history.replaceState(null, "", `#${new URLSearchParams({room})}`);
    showNotice("");
    this.show(client);
  }

  async show(client) {
    const {world} = client, answer = await client.ask({outline: {}}).catch(() => undefined);
    if (client.ending || world !== client.world) return;
    this.lastSelected = this.room ? this.room.selected : 0;
    if (this.room) this.room.dispose();
    this.room = new Room(this, client, answer ? answer.outline : {description: "", seats: [], keys: []});
    this.lobby.showRooms();
  }

  explain({message, cause, ending}) {
    const {attempt, wish} = this, result = ending && parse(ending.result), wantsToken = TOKEN_CAUSES.includes(cause);
    if (wish.plays && (cause === "full" || cause === "not_allowed" || cause === "other")) {
      say(message);
      this.enter({room: wish.room});
      return;
    }
    if (PASSING_CAUSES.includes(cause)) setTimeout(() => attempt === this.attempt && this.enter(wish), RETRY_MS);
    if (cause === "no_such_room" || (cause === "room_ended" && wish.room !== "main")) wish.room = undefined;
    showNotice(`${message.charAt(0).toUpperCase()}${message.slice(1)}.${result ? `\n${brief(result)}` : ""}`, {offersRetry: true, wantsToken});
  }

  draw(now) {
    requestAnimationFrame(next => this.draw(next));
    if (this.room) this.room.draw(performance.now(), (now - this.drawnAt) / 1000);
    this.drawnAt = now;
    this.stage.render(this.camera);
    for (const node of byId("cameras").children) node.classList.toggle("on", node.value === this.camera.mode);
  }
}

try {
  /** For a browser's console. */
  window.viewer = new Page(new URLSearchParams(location.hash.slice(1)));
} catch (error) {
  showNotice(error.message);
}
