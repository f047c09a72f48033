// What the page must know of a game system in order to play it. One that is not listed can still be read,
// charted, verified and rolled for by expression.
//
// A game has these, each optional:
//   check    { fields(), read(values, stat) }, and either `rolls(stat)` or, for a pool of sources, `pools(stat)`
//   attack   { fields(attacker), read(values), manyTargets }
//   answers  (attack, answer, table) => [{ words, press }], for an attack that waits
//   sheet    { fields(system), read(values, system) }, for a new character
//   gear     (sheet) => [[name, words]]

import { dsa5Lite } from "./dsa5-lite.js";
import { sparks } from "./sparks.js";
import { twoD6 } from "./two-d6.js";

export const gameOf = (system) => ({ dsa5Lite, twoD6, sparks })[system] ?? {};
