// Rollbook in a tabletop's own terms. An actor is named by the tabletop's id, which Rollbook keeps as `externalId`.
import { Connection, Refusal } from "./connection.js";
import { Actor, CreateCharacter, Entries, Head, Me, ResolveAttack, Roll } from "./operations.js";
import type { Choice, Entry, Sheet } from "./operations.js";

/** What must outlive the program: the place in the log, and the proof of what the log held. */
export interface Keeper {
  lastIndex(): number | undefined;
  keep(index: number, receipt: string): void;
}

export class Bridge {
  private constructor(
    private readonly connection: Connection,
    private readonly campaign: string,
    private readonly keeper: Keeper,
    private after: number,
  ) {}

  static async open(url: string, token: string, keeper: Keeper): Promise<Bridge> {
    const connection = new Connection(url, token);
    const campaign = (await connection.ask(Me, {})).me!.campaignId;
    const after = keeper.lastIndex() ?? (await connection.ask(Head, { campaign })).campaign!.headIndex;
    return new Bridge(connection, campaign, keeper, after);
  }

  /** Shows each entry once, whoever made it. Ends only with a refusal, as when the token is revoked. */
  async follow(show: (entry: Entry) => void): Promise<void> {
    const place = () => ({ campaign: this.campaign, after: this.after });
    for await (const { entries: { entry, receipt } } of this.connection.results(Entries, place)) {
      show(entry);
      this.after = entry.index;
      this.keeper.keep(entry.index, receipt);
    }
  }

  /** Gives the actor a character, unless it has one. */
  async link(actor: string, name: string, sheet: Sheet): Promise<void> {
    if (await this.find(actor)) return;
    await this.connection.ask(CreateCharacter, this.writing({ name, sheet, externalId: actor }));
  }

  async roll(actor: string, expression: string): Promise<void> {
    const { id } = await this.linked(actor);
    await this.connection.ask(Roll, this.writing({ characterId: id, expression }));
  }

  /** Decides the oldest attack that waits for the actor. */
  async answer(actor: string, choice: Choice): Promise<void> {
    const { attack } = await this.linked(actor);
    if (!attack) throw new Refusal(`No attack waits for ${actor}.`);
    await this.connection.ask(ResolveAttack, this.writing({ index: attack.index, choice }));
  }

  private writing<Input>(input: Input) {
    return { campaign: this.campaign, input, key: crypto.randomUUID() };
  }

  private async find(actor: string) {
    const { campaign } = await this.connection.ask(Actor, { campaign: this.campaign, actor });
    const id = campaign!.characters.nodes.at(0)?.id;
    return id && { id, attack: campaign!.pendingAttacks.find(({ awaiting }) => awaiting?.id === id) };
  }

  private async linked(actor: string) {
    const character = await this.find(actor);
    if (!character) throw new Refusal(`The actor ${actor} has no character. Link it first.`);
    return character;
  }
}
