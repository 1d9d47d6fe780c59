// Starts Python in a worker, shows its progress and then its widget, and says where the work is kept.
import { allStored, fetchAsset } from "./assets.js";
import { Manager } from "./widgets.js";

const byId = (id) => document.getElementById(id);
const SITE = new URL(".", location).href;
const ASSETS = JSON.parse(byId("assets").textContent);
const COUNTED = ["pyodide.asm.wasm", "stdlib.pack", "libraries.pack", "product.pack", "plotly.js"];
const DOWNLOAD = "<a href='#share'>download your campaign</a>";

const worker = new Worker(ASSETS["worker.js"].address, { type: "module" });
const manager = new Manager(worker);
const state = { saving: true, lasting: false, offline: false, live: false };

// The last fifth of the bar is Python's start.
const bar = document.querySelector("#starting progress");
const total = COUNTED.reduce((sum, name) => sum + ASSETS[name].size, 0);
let arrived = 0;
function advance(bytes) {
  arrived += bytes;
  bar.value = (0.8 * arrived) / total;
  if (!bar.hidden) byId("stage").textContent = arrived < total ? "Loading… The first visit takes the longest." : "Starting…";
}

function sayWhereWorkIsKept() {
  const risk = state.lasting ? "Clearing the browser's data removes it" : "A browser may clear it, and a private window will";
  const offline = state.offline ? " Rulescore now works here offline." : "";
  byId("kept").innerHTML = `Your work is kept in this browser, on this device, and is sent nowhere. ${risk}, so ${DOWNLOAD} now and then.${offline}`;
  byId("kept").hidden = !state.live || !state.saving;
}

function warn(html) {
  byId("warning").innerHTML = html;
  byId("warning").hidden = !html;
}

function update(news) {
  Object.assign(state, news);
  sayWhereWorkIsKept();
}

async function goLive(id) {
  await manager.show(id, byId("app"));
  byId("starting").hidden = true;
  update({ live: true, lasting: await navigator.storage?.persisted() });
}

async function prepareForOffline() {
  await allStored();
  // The address without its last slash is beyond the service worker's reach. This has the browser keep the host's redirect.
  await fetch(SITE.slice(0, -1)).catch(console.warn);
  // Browsers offer this only over https, or on the same machine.
  navigator.serviceWorker?.register("offline.js").catch(console.warn);
  navigator.serviceWorker?.ready.then(() => update({ offline: true }));
}

function stop(detail) {
  if (!state.live) return cannotStart(detail);
  console.error(detail);
  warn("Rulescore has stopped, so changes made now are not saved. Reload the page to go on from your last change.");
}

async function loadPlotly() {
  const script = await (await fetchAsset(SITE, ASSETS["plotly.js"], advance)).blob();
  // Python puts it into the chart pages that it writes.
  worker.postMessage({ type: "plotly", script });
  const element = document.createElement("script");
  element.src = URL.createObjectURL(new Blob([script], { type: "text/javascript;charset=utf-8" }));
  await new Promise((onload, onerror) => document.head.append(Object.assign(element, { onload, onerror })));
  // Plotly's first chart is its slowest, so that one is drawn unseen while Python starts.
  const unseen = document.createElement("div");
  await Plotly.newPlot(unseen, [{ type: "bar", y: [1] }, { type: "scatter", y: [1] }], {}, { displayModeBar: false });
  Plotly.purge(unseen);
  return Plotly;
}

let askedToLast = false;
const handlers = {
  bytes: ({ count }) => advance(count),
  widget: ({ text, buffers }) => manager.receive(text, buffers),
  answered: () => manager.answered(),
  live: ({ id }) => goLive(id).catch(stop),
  stored: prepareForOffline,
  failed: ({ detail }) => stop(detail),
  crossed: () => warn("Two tabs saved at the same moment. This tab's version was kept, and the other's is in your library's bin."),
  storage({ saving }) {
    update({ saving });
    warn(saving ? "" : `This browser is not keeping your work: its storage is blocked or full. Before you close or reload this page, ${DOWNLOAD}.`);
  },
  unopened() {
    update({ saving: false });
    warn(`This browser is not keeping your work: its storage is blocked or would not open. Anything that you saved here before is
      untouched, so reload the page to try again. To keep what you do now, first ${DOWNLOAD}.`);
  },
  // Firefox asks the visitor, so this waits until there is work to keep.
  async saved() {
    if (askedToLast) return;
    askedToLast = true;
    update({ lasting: await navigator.storage?.persist() });
  },
};
worker.onmessage = ({ data }) => handlers[data.type](data);
worker.onerror = (error) => stop(error.message);

if (!tooOld) {
  worker.postMessage({ type: "start", site: SITE, assets: ASSETS });
  // A tab that was asleep may have missed another's news.
  addEventListener("focus", () => worker.postMessage({ type: "wake" }));
  window.rulescorePlotly = loadPlotly();
  window.rulescorePlotly.catch(stop);
}
