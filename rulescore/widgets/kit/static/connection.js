// Notices when the kernel stops answering. In the app, it starts the page afresh as soon as that can work.
const WARN_AFTER = 3, RELOAD_AFTER = 8;  // seconds, counted in ticks so that a laptop's sleep is not one of them
const kernelId = JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "{}").kernelId;
const served = Boolean(kernelId && document.body.dataset.voila && location.pathname.startsWith("/voila/"));
const warning = Object.assign(document.createElement("div"), { className: "rs rs-notice rs-bad rs-silence", role: "alert" });
let silence = null;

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
  if (reply?.status === 404 || (state && state !== "busy" && silence >= RELOAD_AFTER)) {
    silence = null;
    location.reload();
  } else if (!state) {
    warn("Rulescore has stopped, so changes made now are not saved. Earlier work is safe. Start Rulescore again.");
  } else if (silence >= WARN_AFTER) {
    warn("Waiting for Rulescore. Your last change is not saved yet; earlier work is safe.");
  }
}

setInterval(() => {
  if (silence === null || ++silence < 2) return;
  if (served) checkOnTheKernel();
  else if (silence >= WARN_AFTER) {
    const cure = document.querySelector(".rs-app") ? "reload the page" : "open the notebook, and choose Run > Run All Cells";
    warn(`Rulescore is not answering, so changes made now are not saved. Earlier work is safe. If this lasts, ${cure}.`);
  }
}, 1000);
