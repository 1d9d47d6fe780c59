// Notices when the kernel stops answering. In the app, it starts the page afresh as soon as that can work.
// These are seconds of silence, counted in ticks so that a laptop's sleep is not one of them.
const CHECK_AFTER = 2;
const WARN_AFTER = 3;
const RELOAD_AFTER = 8;
const kernelId = JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "{}").kernelId;
const servedByVoila = Boolean(kernelId && document.body.dataset.voila && location.pathname.startsWith("/voila/"));
const warning = Object.assign(document.createElement("div"), { className: "rs rs-notice rs-bad rs-silence", role: "alert" });
let silence = null; // seconds since the oldest unanswered message, or null if there is none

function asked() {
  silence ??= 0;
}

function answered() {
  silence = null;
  warning.remove();
}

function warn(words) {
  if (silence === null) return;
  warning.textContent = words;
  if (!warning.isConnected) document.body.append(warning);
}

async function checkOnTheKernel() {
  const reply = await fetch(`/api/kernels/${kernelId}`).catch(() => null);
  const state = reply?.ok ? (await reply.json()).execution_state : null;
  if (silence === null) return;
  const gone = reply?.status === 404;
  const outOfTouch = state && state !== "busy" && silence >= RELOAD_AFTER;
  if (gone || outOfTouch) {
    silence = null;
    location.reload();
  } else if (!state) {
    warn("Rulescore has stopped, so changes made now are not saved. Earlier work is safe. Start Rulescore again.");
  } else if (silence >= WARN_AFTER) {
    warn("Waiting for Rulescore. Your last change is not saved yet; earlier work is safe.");
  }
}

setInterval(() => {
  if (silence === null) return;
  silence += 1;
  if (silence < CHECK_AFTER) return;
  if (servedByVoila) checkOnTheKernel();
  else if (silence >= WARN_AFTER) {
    const cure = document.querySelector(".rs-app") ? "reload the page" : "open the notebook, and choose Run > Run All Cells";
    warn(`Rulescore is not answering, so changes made now are not saved. Earlier work is safe. If this lasts, ${cure}.`);
  }
}, 1000);
