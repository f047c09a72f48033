// Work that is asked for more often than it needs doing.

import { pause } from "./api.js";
import { attempt } from "./feedback.js";

const REST = 0.15;

/** Runs one at a time. Any number of calls during a run lead to one more, so a burst of entries costs little. */
export function coalesced(task) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await attempt(task);
      await pause(REST);
    }
    running = false;
  };
}
