// A stand-in for what the mod uses of PlanarAlly. Its tokens are numbers, and a test reads the rest off the window.

import { events } from "./index.js";

const [chat, heard, trackers, selected] = [[], [], new Map(), {}];
const links = { data: {}, updateData: (data) => (links.data = data), sync() {} };
const state = { isActive: false, roundCounter: 1, turnCounter: 0 };
let order = [];

const initiativeStore = {
  state,
  getDataSet: () => order,
  addInitiative(shape) {
    const globalId = `token-${shape}`;
    if (!order.some((each) => each.globalId === globalId)) order.push({ globalId, isVisible: false });
  },
  removeInitiative: (id) => (order = order.filter(({ globalId }) => globalId !== id)),
  setInitiative(id, value) {
    order.find(({ globalId }) => globalId === id).initiative = value;
    order.sort((one, other) => other.initiative - one.initiative);
  },
  toggleOption: (place, option) => (order[place][option] = !order[place][option]),
  toggleActive: () => (state.isActive = !state.isActive),
  setRoundCounter: (round) => (state.roundCounter = round),
  setTurnCounter: (turn) => (state.turnCounter = turn),
};

const getLocalId = (id) => Number(id.replace("token-", ""));
Object.assign(window, { chat, heard, trackers, selected, links, initiativeStore, getLocalId });
addEventListener("message", ({ data }) => heard.push(data));

events.initGame({
  systems: {
    chat: { addMessage: (_id, _author, parts) => chat.push(parts.join("")) },
    trackers: {
      get: (shape) => trackers.get(shape),
      add: (shape, tracker) => trackers.set(shape, tracker),
      update: (shape, _id, changes) => Object.assign(trackers.get(shape), changes),
      remove: (shape) => trackers.delete(shape),
    },
  },
  systemsState: { game: { reactive: { isDm: location.hash === "#GM" } }, selected: { reactive: selected } },
  ui: { shape: { registerContextMenuEntry: (menu) => Object.assign(window, { menu }) } },
  getGlobalId: (shape) => `token-${shape}`,
  getOrLoadDataBlock: async () => links,
});
