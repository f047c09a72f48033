// Keeps receipts. A newer one displaces the trusted one only with a proof that it extends it, or a server could
// rewrite the log and then bury the evidence under a fresh receipt.

import { isSignedBy, missingCrypto, readReceipt } from "../audit/receipts.js";
import { isConsistent } from "../audit/tree.js";
import { coalesced } from "../base/chores.js";
import { inBrowser } from "../base/storage.js";

export class Witness {
  /** The kept receipt that the log contradicts, if it does. */
  contradicted = null;
  #table;
  #latest;
  #compareSoon = coalesced(() => this.#compare());

  constructor(table) {
    this.#table = table;
  }

  /** The last that was proved to extend all before it, and the newest seen. Mostly they are one. */
  get kept() {
    const { trusted, newest } = this.#stored;
    return [...new Set([trusted, newest])].map(readReceipt).filter(Boolean);
  }

  see(text) {
    const receipt = readReceipt(text);
    if (!receipt) return;
    const { trusted = text, newest = text } = this.#stored;
    const isNewer = receipt.size > (readReceipt(newest)?.size ?? 0);
    this.#store({ trusted, newest: isNewer && !this.contradicted ? text : newest });
    this.#latest = receipt;
    this.#compareSoon();
  }

  raiseAlarm(receipt) {
    this.contradicted = receipt;
    this.#table.emit("alarm");
  }

  /** For a fork that the group knows about, such as a restored backup. */
  startOver() {
    this.#store({});
    this.#table.emit("start-over");
  }

  get #stored() {
    return inBrowser.get(`receipts.${this.#table.campaign.id}`) ?? {};
  }

  #store(receipts) {
    inBrowser.set(`receipts.${this.#table.campaign.id}`, receipts);
  }

  async #compare() {
    const latest = this.#latest;
    const trusted = readReceipt(this.#stored.trusted) ?? latest;
    if (this.contradicted || trusted.text === latest.text || (await missingCrypto())) return;
    const agree = await this.#agree(trusted, latest);
    if (agree === false) this.raiseAlarm(trusted);
    else if (agree && latest.size > trusted.size) this.#store({ ...this.#stored, trusted: latest.text });
  }

  /** Null while the server cannot be asked. Answers and pushed entries overtake each other, so either may be older. */
  async #agree(trusted, latest) {
    const { id, publicKey } = this.#table.campaign;
    if (!(await isSignedBy(latest, { origin: `rollbook/${id}`, publicKey }))) return false;
    const [older, newer] = [trusted, latest].sort((a, b) => a.size - b.size);
    if (older.size === newer.size) return older.root === newer.root;
    try {
      const proof = await this.#table.get("consistency-proof", { fromSize: older.size, toSize: newer.size });
      return await isConsistent(older, newer, proof);
    } catch (error) {
      return error.code === "INVALID_INPUT" ? false : null;
    }
  }
}
