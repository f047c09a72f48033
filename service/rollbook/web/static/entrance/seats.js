// Tokens. Each tab has its own, so a GM can keep a player's view open beside theirs. Members' tokens are also
// remembered for the next visit; the operator's never leaves its tab.

import { inBrowser, inTab } from "../base/storage.js";

/** The most recently used first. */
export const rememberedSeats = () => inBrowser.get("seats") ?? [];

/** An empty token keeps this tab at the entrance. */
export const holdToken = (token) => inTab.set("token", token);

/** The tab's own, unless the address names another campaign that this browser has a token for. */
export function currentToken(campaignId) {
  const held = inTab.get("token");
  const seats = rememberedSeats();
  const fitting = seats.filter((seat) => !campaignId || seat.campaignId === campaignId);
  // A GM who has tried a player's link comes back as the GM.
  const usual =
    fitting.find((seat) => seat.campaignId === fitting[0].campaignId && seat.role === "GM") ?? fitting[0];
  if (held === null) return usual?.token;
  const isElsewhere =
    seats.some(({ token }) => token === held) && !fitting.some(({ token }) => token === held);
  return campaignId && (isElsewhere || !held) ? usual?.token : held;
}

export function rememberSeat(token, me, campaign) {
  const seat = {
    token,
    memberId: me.id,
    name: me.name,
    role: me.role,
    campaignId: campaign.id,
    title: campaign.name,
  };
  const others = rememberedSeats().filter(
    (each) => each.memberId !== me.id || each.campaignId !== campaign.id,
  );
  inBrowser.set("seats", [seat, ...others]);
  holdToken(token);
}

export function forgetToken(token) {
  const others = rememberedSeats().filter((seat) => seat.token !== token);
  inBrowser.set("seats", others);
  if (inTab.get("token") === token) holdToken("");
}
