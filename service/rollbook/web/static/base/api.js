// The public REST API, as one token sees it.

import { currentLanguage } from "./language.js";

const ATTEMPTS = 3;
const PASSING = new Set([0, 429, 502, 503, 504]);

export class ApiError extends Error {
  /** A status of 0 means that no answer came. */
  constructor(status, { code, detail } = {}) {
    super(detail ?? "");
    this.status = status;
    this.code = code;
  }
}

export const pause = (seconds) => new Promise((resume) => setTimeout(resume, seconds * 1000));

/** `randomUUID` would need HTTPS. */
export const randomText = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(36)).join("");

export class Api {
  #token;

  constructor(token, signal) {
    this.#token = token;
    this.signal = signal;
  }

  async get(path, query) {
    return (await this.open(path, { query })).json();
  }

  /** Every page of a list. */
  async all(path, query) {
    const nodes = [];
    for (let after = null; ;) {
      const page = await this.get(path, { ...query, first: 200, after });
      nodes.push(...page.nodes);
      if (!page.pageInfo.hasNextPage) return nodes;
      after = page.pageInfo.endCursor;
    }
  }

  /** The idempotency key makes it safe to send again when an answer is lost: no die is rolled twice. */
  async send(path, body, method = "POST") {
    const headers = { "Content-Type": "application/json", "Idempotency-Key": randomText() };
    return (await this.open(path, { method, headers, body: JSON.stringify(body) })).json();
  }

  /** The response itself, for a stream or a download. */
  async open(path, options = {}) {
    for (let attempt = 1; ; attempt += 1) {
      try {
        return await this.#once(path, options);
      } catch (error) {
        if (attempt === ATTEMPTS || !PASSING.has(error.status)) throw error;
        await pause(attempt / 2);
      }
    }
  }

  async #once(path, { query, headers, signal = this.signal, ...options }) {
    if (/[^ -~]/.test(this.#token)) throw new ApiError(401, { code: "UNAUTHENTICATED" });
    const given = Object.entries({ ...query, language: currentLanguage() });
    const parameters = new URLSearchParams(given.filter(([, value]) => (value ?? "") !== ""));
    const response = await fetch(`v1/${path}?${parameters}`, {
      ...options,
      signal,
      cache: "no-store",
      headers: { "Accept-Language": currentLanguage(), ...headers, Authorization: `Bearer ${this.#token}` },
    }).catch((error) => {
      throw signal.aborted ? error : new ApiError(0);
    });
    if (!response.ok) throw new ApiError(response.status, await response.json().catch(() => ({})));
    return response;
  }
}

/** The lines of a response, as they arrive. */
export async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  try {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = chunk.value.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop();
      for (const line of lines) yield line.replace(/\r$/, "");
    }
  } finally {
    reader.cancel().catch(() => {});
  }
  if (rest) yield rest;
}
