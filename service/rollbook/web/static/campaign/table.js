// One campaign as this member sees it now. It follows the log, and tells the views what has changed.

import { coalesced, markStale } from "../base/chores.js";
import { el } from "../base/dom.js";
import { Slip, toast } from "../base/feedback.js";
import { say } from "../base/language.js";
import { follow } from "./stream.js";
import { Witness } from "./witness.js";

const CHANGES_NOTHING = new Set(["NOTE", "DICE_CUT", "SEALED", "HIDDEN_SEED"]);

const byKey = (items, key = "id") => new Map(items.map((item) => [item[key], item]));

/** Emits `entry`, `written`, `state`, `connection`, `reconnected`, `alarm`, `start-over` and `shut-out`. */
export class Table {
  characters = new Map();
  encounters = new Map();
  members = new Map();
  playSessions = new Map();
  /** The attacks and requests that wait for somebody. */
  pending = [];
  /** The dice that the reader has been shown, by index, for the verifier. */
  shownDice = new Map();
  witness = new Witness(this);
  #moves = new Map();
  #wasCutOff = false;
  #events = new EventTarget();
  #refreshSoon = coalesced(() => this.#refresh());

  constructor(api, me, campaign) {
    this.api = api;
    this.me = me;
    this.campaign = campaign;
    this.headIndex = campaign.headIndex;
  }

  static async open(api, me, campaign) {
    const table = new Table(api, me, campaign);
    await table.#refresh();
    api.signal.addEventListener("abort", () => markStale(table, false));
    follow(api, table.path("events"), campaign.headIndex, {
      onEvent: ({ entry, receipt }) => table.#arrived([entry], receipt),
      onConnection: (live) => table.#connected(live),
      onShutOut: () => table.emit("shut-out"),
      onOtherLog: () => table.witness.raiseAlarm(table.witness.kept.at(-1)),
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

  get own() {
    return this.cast.filter((character) => this.controls(character));
  }

  get running() {
    return [...this.encounters.values()].filter(({ ended }) => !ended);
  }

  get outOfFights() {
    const fighting = new Set(
      this.running.flatMap(({ combatants }) => combatants.map((each) => each.characterId)),
    );
    return this.cast.filter(({ id }) => !fighting.has(id));
  }

  controls(character) {
    return Boolean(character) && (this.isGm || (this.mayPlay && character.ownerId === this.me.id));
  }

  /** What the member may do with a character, as of the last reading. */
  movesOf(id) {
    if (!this.#moves.has(id)) {
      const moves = this.api.all(this.path(`characters/${id}/moves`));
      this.#moves.set(id, moves);
      moves.catch(() => this.#moves.delete(id));
    }
    return this.#moves.get(id);
  }

  on(name, listener) {
    this.#events.addEventListener(name, (event) => listener(/** @type {CustomEvent} */ (event).detail), {
      signal: this.api.signal,
    });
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
    return `campaigns/${this.campaign.id}${route && "/"}${route}`;
  }

  get(route, query) {
    return this.api.get(this.path(route), query);
  }

  async write(route, body, options = {}) {
    if (this.witness.contradicted) {
      throw new Slip(
        say(
          "The log has changed. Deal with the warning first.",
          "Журнал изменился. Сначала разберитесь с предупреждением.",
        ),
      );
    }
    const answer = await this.api.send(this.path(route), body, options);
    this.#arrived(answer.entries ?? [], answer.receipt);
    if (answer.entries?.length) this.emit("written", answer.entry ?? answer.entries[0]);
    else this.#refreshSoon();
    if (answer.warnings?.length)
      toast(
        answer.warnings.map(({ message }) => el("p", message)),
        "warning",
      );
    return answer;
  }

  /** A write that may draw dice. A player's own entropy goes into them, so that the operator cannot foresee them. */
  roll(route, body) {
    return this.write(route, body, { withEntropy: !this.isGm });
  }

  /** What broke the stream may have broken a reading too. */
  #connected(live) {
    this.emit("connection", live);
    markStale(this, !live);
    if (live && this.#wasCutOff) {
      this.#refreshSoon();
      this.emit("reconnected");
    }
    this.#wasCutOff = !live;
  }

  #arrived(entries, receipt) {
    if (receipt) this.witness.see(receipt);
    for (const entry of entries) {
      this.headIndex = Math.max(this.headIndex, entry.index);
      this.emit("entry", entry);
      if (!CHANGES_NOTHING.has(entry.kind) || entry.characterId) this.#refreshSoon();
    }
  }

  async #refresh() {
    const all = (route, query) => this.api.all(this.path(route), query);
    const [campaign, present, archived, encounters, playSessions, attacks, requests] = await Promise.all([
      this.get(""),
      all("characters"),
      all("characters", { archived: true }),
      all("encounters"),
      all("play-sessions"),
      all("pending-attacks"),
      all("pending-requests"),
    ]);
    this.campaign = campaign;
    this.members = byKey(campaign.members);
    this.me = this.members.get(this.me.id) ?? this.me;
    this.characters = byKey([...present, ...archived]);
    this.encounters = byKey(encounters);
    this.playSessions = byKey(playSessions, "number");
    this.pending = [...attacks, ...requests];
    this.#moves.clear();
    this.witness.see(campaign.receipt);
    this.emit("state");
  }
}
