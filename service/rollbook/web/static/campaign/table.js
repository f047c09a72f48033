// One campaign as this member sees it now. It follows the log, and tells the views what has changed.

import { coalesced } from "../base/chores.js";
import { gameOf } from "../games/index.js";
import { follow } from "./stream.js";
import { Witness } from "./witness.js";

const CHANGES_NOTHING = new Set(["ROLL", "CHECK", "OPPOSED_CHECK", "NOTE", "DICE_CUT", "SEALED"]);

const byKey = (items, key = "id") => new Map(items.map((item) => [item[key], item]));

/** Emits `entry`, `written`, `state`, `connection`, `reconnected`, `alarm` and `shut-out`. */
export class Table {
  encounters = new Map();
  /** The dice that the reader has been shown, by index, for the verifier. */
  shownDice = new Map();
  witness = new Witness(this);
  #wasCutOff = false;
  #events = new EventTarget();
  #refreshSoon = coalesced(() => this.#refresh());

  static async open(api, me, campaign) {
    const table = Object.assign(new Table(), { api, me, campaign, headIndex: campaign.headIndex });
    const [systems] = await Promise.all([api.get("systems"), table.#refresh()]);
    table.system = systems.nodes.find(({ id }) => id === campaign.system);
    table.game = gameOf(campaign.system);
    follow(api, table.path("events"), campaign.headIndex, {
      onEvent: ({ entry, receipt }) => table.#arrived([entry], receipt),
      onConnection: (live) => table.#connected(live),
      onShutOut: () => table.emit("shut-out"),
    });
    return table;
  }

  get isGm() {
    return this.me.role === "GM";
  }

  get mayPlay() {
    return this.isGm || this.me.role === "PLAYER";
  }

  /** Those who are not archived. */
  get cast() {
    return [...this.characters.values()].filter(({ archived }) => !archived);
  }

  get running() {
    return [...this.encounters.values()].filter(({ ended }) => !ended);
  }

  controls(character) {
    return Boolean(character) && (this.isGm || (this.mayPlay && character.ownerId === this.me.id));
  }

  on(name, listener) {
    this.#events.addEventListener(name, ({ detail }) => listener(detail), { signal: this.api.signal });
  }

  emit(name, detail) {
    this.#events.dispatchEvent(new CustomEvent(name, { detail }));
  }

  /** Calls `draw` now, and whenever the state has been read again. */
  watch(draw) {
    this.on("state", draw);
    draw();
  }

  path(route) {
    return `campaigns/${this.campaign.id}/${route}`;
  }

  get(route, query) {
    return this.api.get(this.path(route), query);
  }

  async write(route, body, method) {
    const answer = await this.api.send(this.path(route), body, method);
    this.#arrived(answer.entries, answer.receipt);
    this.emit("written", answer.entry);
    return answer;
  }

  /** What broke the stream may have broken a reading too. */
  #connected(live) {
    this.emit("connection", live);
    if (live && this.#wasCutOff) {
      this.#refreshSoon();
      this.emit("reconnected");
    }
    this.#wasCutOff = !live;
  }

  #arrived(entries, receipt) {
    this.witness.see(receipt);
    for (const entry of entries) {
      this.headIndex = Math.max(this.headIndex, entry.index);
      this.emit("entry", entry);
      if (!CHANGES_NOTHING.has(entry.kind) || this.#unmasksSomebody(entry)) this.#refreshSoon();
    }
  }

  #unmasksSomebody({ characterId, targetIds }) {
    const exposures = [characterId, ...targetIds]
      .filter(Boolean)
      .map((id) => this.characters.get(id)?.exposure);
    return exposures.some((exposure) => !exposure || exposure === "HIDDEN");
  }

  async #refresh() {
    const all = (route, query) => this.api.all(this.path(route), query);
    const [campaign, present, archived, encounters, playSessions, pending] = await Promise.all([
      this.api.get(`campaigns/${this.campaign.id}`),
      all("characters"),
      all("characters", { archived: true }),
      all("encounters"),
      all("play-sessions"),
      this.get("pending-attacks"),
    ]);
    this.campaign = campaign;
    this.members = byKey(campaign.members);
    this.me = this.members.get(this.me.id);
    this.characters = byKey([...present, ...archived]);
    this.encounters = byKey(encounters);
    this.playSessions = byKey(playSessions, "number");
    this.pending = pending.nodes;
    this.witness.see(campaign.receipt);
    this.emit("state");
  }
}
