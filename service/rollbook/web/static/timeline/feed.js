// The stretch of the log that the timeline has loaded. The server alone decides what a filter finds.

const PAGE = 50;
/** How many later entries are loaded with one that a link leads to. */
const CONTEXT = 10;

export class Feed {
  /** By index. */
  entries = new Map();
  hasOlder = false;
  /** While it has, it does not follow the log. */
  hasNewer = false;
  #table;
  #filter;
  #oldest = 0;
  #newest = -1;
  #stale = new Set();

  constructor(table, filter) {
    this.#table = table;
    this.#filter = filter;
  }

  /** Loads the stretch around an entry, or else at one end of the log. */
  async begin(around, fromTheStart) {
    if (around === null && fromTheStart) return this.loadNewer();
    await this.#loadBefore(around === null ? null : around + 1);
    if (around !== null) await this.loadNewer(CONTEXT);
  }

  loadOlder() {
    return this.#loadBefore(this.#oldest);
  }

  async #loadBefore(before) {
    const { nodes, pageInfo } = await this.#load({ last: PAGE, before });
    this.hasOlder = pageInfo.hasPreviousPage;
    this.#oldest = this.hasOlder ? nodes[0].index : 0;
  }

  async loadNewer(first = PAGE) {
    this.hasNewer = (
      await this.#load({ first, after: this.#newest < 0 ? null : this.#newest })
    ).pageInfo.hasNextPage;
  }

  /** Notes the earlier entries that a new one changes. */
  notice({ refersTo, detail }) {
    for (const index of [refersTo, detail?.reopens]) if (Number.isInteger(index)) this.#stale.add(index);
  }

  async catchUp() {
    const waiting = new Set(this.#table.pending.map(({ index }) => index));
    for (const { index, pending } of this.entries.values())
      if (pending !== waiting.has(index)) this.#stale.add(index);
    for (const index of [...this.#stale]) {
      if (index >= this.#oldest && (index <= this.#newest || !this.hasNewer)) {
        const { nodes } = await this.#query({ last: 1, before: index + 1 });
        if (nodes[0]?.index === index) this.entries.set(index, nodes[0]);
        else this.entries.delete(index);
      }
      this.#stale.delete(index);
    }
    if (this.hasNewer) return;
    try {
      do await this.loadNewer(200);
      while (this.hasNewer);
    } finally {
      this.hasNewer = false;
    }
  }

  #query(paging) {
    return this.#table.get("entries", { ...this.#filter, ...paging });
  }

  async #load(paging) {
    const page = await this.#query(paging);
    for (const entry of page.nodes) this.entries.set(entry.index, entry);
    this.#newest = Math.max(this.#newest, page.nodes.at(-1)?.index ?? -1);
    return page;
  }
}
