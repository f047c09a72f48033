// The stretch of the log that the timeline has loaded. The server alone decides what a filter finds.

const PAGE = 50;

export class Feed {
  /** By index. */
  entries = new Map();
  hasOlder = false;
  #table;
  #filter;
  #before;
  #oldest = 0;
  #newest = -1;
  #stale = new Set();

  /** With `before`, it stops short of that index and does not follow the log. */
  constructor(table, filter, before = null) {
    this.#table = table;
    this.#filter = filter;
    this.#before = before;
  }

  get isLive() {
    return this.#before === null;
  }

  async loadOlder() {
    const before = this.entries.size ? this.#oldest : this.#before;
    const { nodes, pageInfo } = await this.#load({ last: PAGE, before });
    this.hasOlder = pageInfo.hasPreviousPage;
    this.#oldest = this.hasOlder ? nodes[0].index : 0;
  }

  /** Notes the earlier entries that a new one changes. */
  notice({ refersTo, detail }) {
    for (const index of [refersTo, detail?.reopens]) if (Number.isInteger(index)) this.#stale.add(index);
  }

  async catchUp() {
    for (const index of [...this.#stale]) {
      this.#stale.delete(index);
      if (index < this.#oldest || index >= (this.#before ?? Infinity)) continue;
      const { nodes } = await this.#query({ last: 1, before: index + 1 }).catch((error) => {
        this.#stale.add(index);
        throw error;
      });
      if (nodes[0]?.index === index) this.entries.set(index, nodes[0]);
      else this.entries.delete(index);
    }
    for (let more = this.isLive; more;) {
      const page = await this.#load({ first: 200, after: this.#newest < 0 ? null : this.#newest });
      more = page.pageInfo.hasNextPage;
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
