// A tabletop made of a terminal, for a DSA5 Light campaign. A real one calls the same four methods.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Bridge, type Keeper } from "./bridge.js";
import { Refusal } from "./connection.js";
import type { Entry } from "./operations.js";

const USAGE = "Type: link ACTOR NAME | roll ACTOR EXPRESSION | parry ACTOR | dodge ACTOR";

function keeperIn(folder: string): Keeper {
  mkdirSync(folder, { recursive: true });
  const index = join(folder, "index.txt");
  const replace = (path: string, text: string) => {
    writeFileSync(`${path}.new`, text);
    renameSync(`${path}.new`, path);
  };
  return {
    lastIndex: () => (existsSync(index) ? Number(readFileSync(index, "utf8")) : undefined),
    keep(newest, receipt) {
      replace(join(folder, "receipt.txt"), receipt);
      replace(index, String(newest));
    },
  };
}

function show({ index, summary, dice, character, awaiting }: Entry): void {
  console.log(`#${index} ${summary}`);
  const faces = dice.map(({ sides, face }) => `d${sides}:${face}`).join(" ");
  if (faces && character?.externalId) console.log(`  ${character.externalId} throws ${faces}`);
  if (awaiting?.externalId) console.log(`  ${awaiting.externalId} may parry or dodge`);
}

async function obey(bridge: Bridge, line: string): Promise<void> {
  const [command, actor, ...words] = line.trim().split(/\s+/);
  if (!actor) throw new Refusal(USAGE);
  switch (command) {
    case "link":
      return bridge.link(actor, words.join(" "), { dsa5Lite: { rollAttributes: true } });
    case "roll":
      return bridge.roll(actor, words.join(" "));
    case "parry":
      return bridge.answer(actor, { dsa5Lite: { defence: "PARRY" } });
    case "dodge":
      return bridge.answer(actor, { dsa5Lite: { defence: "DODGE" } });
    default:
      throw new Refusal(USAGE);
  }
}

function report(failure: unknown): void {
  if (!(failure instanceof Refusal)) throw failure;
  console.log(failure.message);
}

async function takeCommands(bridge: Bridge): Promise<void> {
  console.log(USAGE);
  for await (const line of createInterface({ input: process.stdin })) await obey(bridge, line).catch(report);
}

const { ROLLBOOK_URL = "http://127.0.0.1:8000", ROLLBOOK_TOKEN = "" } = process.env;
try {
  const bridge = await Bridge.open(ROLLBOOK_URL, ROLLBOOK_TOKEN, keeperIn(process.argv[2] ?? "kept"));
  await Promise.race([bridge.follow(show), takeCommands(bridge)]);
  process.exit(0);
} catch (failure) {
  report(failure);
  process.exit(1);
}
