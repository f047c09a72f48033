// Decides who is looking, and shows them the entrance, the operator's desk or their campaign.

import { address, setAddress } from "./base/address.js";
import { Api } from "./base/api.js";
import { attempt } from "./base/feedback.js";
import { useLanguage } from "./base/language.js";
import { applyTheme } from "./base/masthead.js";
import { campaignPage } from "./campaign/page.js";
import { Table } from "./campaign/table.js";
import { entrancePage } from "./entrance/page.js";
import { operatorPage } from "./entrance/operator.js";
import { currentToken, forgetToken, holdToken, rememberSeat } from "./entrance/seats.js";

const app = document.getElementById("app");
let visit = new AbortController();
let shownCampaign = null;

/** Starts afresh. The signal ends the listeners, requests and stream of the page before. */
async function show() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const given = address().get("token");
  if (given !== null) {
    holdToken(given.trim());
    setAddress({ token: null });
  }
  const token = currentToken(address().get("campaign"));
  let page;
  useLanguage();
  try {
    page = token ? await pageFor(token, signal) : entrancePage(controls);
  } catch (error) {
    if (signal.aborted) return;
    if (error.status === 401) forgetToken(token);
    page = entrancePage(controls, error);
  }
  if (signal.aborted) return;
  shownCampaign = address().get("campaign");
  document.querySelector("dialog")?.close();
  app.replaceChildren(page);
}

async function pageFor(token, signal) {
  const api = new Api(token, signal);
  const me = await api.get("me").catch((error) => {
    // The operator's token is good, but is no member's.
    if (error.status !== 403) throw error;
  });
  if (!me) return operatorPage(api, controls);
  const campaign = await api.get(`campaigns/${me.campaignId}`);
  useLanguage(campaign.language);
  rememberSeat(token, me, campaign);
  setAddress({ campaign: campaign.id });
  const table = await Table.open(api, me, campaign);
  table.on("shut-out", show);
  return campaignPage(table, controls);
}

const controls = {
  redraw: async () => {
    const key = document.activeElement?.dataset.key;
    await show();
    app.querySelector(`[data-key="${key}"]`)?.focus();
  },
  /** With no token, goes to the entrance. */
  enter: (token = "") => {
    holdToken(token);
    history.pushState(null, "", location.pathname);
    return show();
  },
};

addEventListener("hashchange", () => {
  if (address().has("token") || address().get("campaign") !== shownCampaign) show();
});
applyTheme();
attempt(show);
