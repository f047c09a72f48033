// One WebSocket for queries, mutations and the subscription, which is opened again whenever it drops.
import type { TadaDocumentNode } from "gql.tada";
import { print, type GraphQLFormattedError } from "graphql";
import { createClient, type Client } from "graphql-ws";
import WebSocket from "ws";

const PASSING = ["UNAVAILABLE", "RATE_LIMITED"];
const SILENCE_MS = 5_000;

/** Rollbook said no, and would say so again. The message is fit to show to a player. */
export class Refusal extends Error {}

function throwUnlessPassing([error]: readonly GraphQLFormattedError[]): void {
  if (!PASSING.includes(String(error.extensions?.code))) throw new Refusal(error.message);
}

export class Connection {
  private readonly client: Client;

  constructor(url: string, token: string) {
    let unanswered: ReturnType<typeof setTimeout> | undefined;
    this.client = createClient({
      url: `${url.replace(/^http/, "ws")}/graphql`,
      connectionParams: { authorization: `Bearer ${token}` },
      webSocketImpl: WebSocket,
      // The library's own retry would subscribe with the first `after` again, and so repeat entries.
      retryAttempts: 0,
      // A connection can die without closing, as when a laptop changes networks. Only a ping finds that out.
      keepAlive: SILENCE_MS,
      connectionAckWaitTimeout: SILENCE_MS,
      on: {
        ping: (received) => {
          if (!received) unanswered = setTimeout(() => this.client.terminate(), SILENCE_MS);
        },
        pong: () => clearTimeout(unanswered),
        closed: () => clearTimeout(unanswered),
      },
    });
  }

  /** Sends the operation until it is answered. Give a mutation an idempotency key, and it is done once. */
  async ask<Result, Variables extends Record<string, unknown>>(
    document: TadaDocumentNode<Result, Variables>,
    variables: Variables,
  ): Promise<Result> {
    for await (const result of this.results(document, () => variables)) return result;
    throw new Error("Rollbook gave no answer.");
  }

  /** `variables` is called anew for each connection. */
  async *results<Result, Variables extends Record<string, unknown>>(
    document: TadaDocumentNode<Result, Variables>,
    variables: () => Variables,
  ): AsyncGenerator<Result> {
    for (let failures = 0; ; failures++) {
      try {
        const request = { query: print(document), variables: variables() };
        for await (const { data, errors } of this.client.iterate<Result>(request)) {
          if (errors) throw errors;
          failures = 0;
          yield data as Result;
        }
      } catch (failure) {
        // GraphQL errors come as a list. Anything else is the socket's.
        if (Array.isArray(failure)) throwUnlessPassing(failure);
      }
      const wait = Math.min(250 * 2 ** failures, 10_000) * (0.5 + Math.random());
      await new Promise((resume) => setTimeout(resume, wait));
    }
  }
}
