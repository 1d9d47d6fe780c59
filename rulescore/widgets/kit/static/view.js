// One widget in the browser: shows the HTML that the kernel draws, and tells the kernel what is done to it.
const HEARTBEAT = 2000; // milliseconds
const LONGEST_PRESS = 1500;
const WIDTH_SLACK = 40; // pixels by which a chart's width may change without the kernel being told

// Nothing moves between pressing the pointer and letting go, so a click lands on what was seen.
let pressing = null; // the timer that ends a press which goes on too long
const waiting = new Set(); // the drawings that are put off until then
function letGo() {
  clearTimeout(pressing);
  pressing = null;
  waiting.forEach((draw) => draw());
  waiting.clear();
}
addEventListener("pointerdown", ({ target }) => {
  if (target.closest?.(".rs :is(button, a, input:not([type=range]), textarea)")) pressing ??= setTimeout(letGo, LONGEST_PRESS);
}, true);
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => setTimeout(letGo), true);

// The tabs' More menu shuts once anything but its opener is clicked, or on Escape.
function shutMore({ target, type, key }) {
  if (type === "keydown" && key !== "Escape") return;
  for (const more of document.querySelectorAll(".rs-more[open]")) {
    if (type === "click" && target === more.firstChild) continue;
    if (more.contains(target)) more.firstChild.focus();
    more.open = false;
  }
}
for (const type of ["click", "keydown"]) addEventListener(type, shutMore, true);
// One at the edge of the window opens inwards.
addEventListener("toggle", ({ target }) => {
  if (!target.matches(".rs-more[open]")) return;
  const room = document.documentElement.clientWidth - target.getBoundingClientRect().left;
  target.lastChild.style.right = target.lastChild.offsetWidth > room ? "0" : "";
}, true);

const isShown = (node) => node.checkVisibility?.() ?? node.getClientRects().length > 0;

// A stock slider's handle has no name for a screen reader.
function nameSliders() {
  for (const handle of document.querySelectorAll(".rs-number [role=slider]")) {
    handle.setAttribute("aria-label", handle.closest(".rs-number").querySelector("label").textContent);
  }
}
new MutationObserver(nameSliders).observe(document.body, { subtree: true, childList: true, attributeFilter: ["class"] });

// Returns the heading that the address leads to, if any. In the app, such an address is #page?Heading.
function linkedHeading() {
  try {
    return document.getElementById(decodeURIComponent(location.hash.slice(1)));
  } catch {
    return null;
  }
}

function download(name, buffers) {
  const href = URL.createObjectURL(new Blob(buffers));
  Object.assign(document.createElement("a"), { download: name, href }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// Puts on the theme that was last chosen, or else the device's, and lets the app's button switch it.
function keepTheme(nav) {
  const setTheme = (theme) => { document.body.dataset.jpThemeLight = String(theme !== "dark"); };
  const chosen = stored("localStorage").getItem("rulescore-theme");
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  setTheme(chosen ?? preferred);
  nav.addEventListener("click", ({ target }) => {
    if (!target.matches(".rs-theme")) return;
    const theme = isDark() ? "light" : "dark";
    setTheme(theme);
    stored("localStorage").setItem("rulescore-theme", theme);
  });
}

// Sends an empty message now and then, so that a lost kernel is noticed before any work is.
function keepInTouch(send, signal) {
  let leaving = false;
  // Voilà lets go of its kernel as soon as the page is asked to leave, and then nothing can be sent.
  addEventListener("beforeunload", () => { leaving = true; }, { signal });
  const heartbeat = setInterval(() => (leaving ? asked() : send({})), HEARTBEAT);
  signal.addEventListener("abort", () => clearInterval(heartbeat));
}

// Tells the kernel the app's address, now and whenever it changes. Returns a promise of the first answer.
function followAddress(nav, send, signal) {
  const tell = () => send({ key: nav.dataset.key, value: location.hash.slice(1) });
  addEventListener("hashchange", async () => {
    await tell();
    if (linkedHeading()) linkedHeading().scrollIntoView();
    else scrollTo(0, 0);
  }, { signal });
  return tell();
}

// Marks the elements that hold the app, for page.css.
function markFrame(nav) {
  for (let node = nav.closest(".rs-app")?.parentElement; node; node = node.parentElement) node.classList.add("rs-frame");
}

// Starts what belongs to the whole app, from the widget that draws its links.
async function startApp(nav, send, signal, shared) {
  document.documentElement.lang = "en";
  new ResizeObserver(() => markFrame(nav)).observe(nav); // first called once it is on the page
  keepTheme(nav);
  if (servedByVoila) keepInTouch(send, signal);
  await followAddress(nav, send, signal);
  // Once the first page is up, get ready for any that has a chart.
  setTimeout(loadPlotly, 1000, shared);
}

// Shows a widget's notice over the page, if it is new.
function raiseToast(el) {
  const toast = el.querySelector(".rs-toast");
  if (!toast?.isConnected || toast.told) return;
  toast.told = true;
  toast.showPopover?.();
  toast.querySelector(".rs-primary")?.focus({ preventScroll: true });
}

// Scrolls to where the user left off, or to the heading in the address, if the widget holds it.
function scrollToPlace(el) {
  const resume = el.querySelector("[data-resume]");
  if (resume) setTimeout(() => resume.scrollIntoView({ block: "center" }), 300);
  if (el.contains(linkedHeading())) linkedHeading().scrollIntoView();
}

// Does what View.focus_on or View.bring_into_view asked for.
function carryOut(el, { focus, show }) {
  if (focus) {
    const controls = [...el.querySelectorAll("button, input, select, textarea")];
    controls.find((node) => (node.ariaLabel ?? node.textContent) === focus && isShown(node))?.focus();
  }
  if (show) {
    let wanted = el.querySelector(show);
    if (el.closest(".rs-app")) wanted ??= [...document.querySelectorAll(show)].find(isShown);
    wanted?.scrollIntoView({ block: "nearest" });
  }
}

// Shows one widget in `el`, and returns what takes it down. A page saved as HTML has no kernel `running` behind it.
function render({ model, el, running }, shared) {
  el.classList.add("rs", "rs-view", "tex2jax_ignore", "mathjax_ignore");
  const stop = new AbortController();
  const replies = new Map(); // what waits for the answer to each message, by its number
  const afterwards = []; // what the kernel has asked to be done once its answer is drawn
  let inSight = false;
  let toldWidth = 0;

  function set(name, value) {
    model.set(name, value);
    model.save_changes();
  }

  // Returns a promise of the kernel's answer.
  function send(message, buffers) {
    if (!running && !message.key) return;
    const number = Math.random();
    asked();
    if (message.key) document.querySelectorAll(".rs-toast").forEach((toast) => toast.togglePopover?.(false));
    model.send({ ...message, number }, undefined, buffers);
    return new Promise((done) => replies.set(number, done));
  }
  const showValues = listen(el, send);
  const startEntryBoxes = listenToEntry(el, send);

  // A chart waits until it is near the screen: a page may have dozens.
  async function drawCharts() {
    const charts = el.querySelectorAll(".rs-chart");
    if (!charts.length || !inSight) return;
    const Plotly = await loadPlotly(shared);
    for (const chart of charts) {
      chart.draw ??= makeChart(chart, Plotly, (value) => send({ key: chart.dataset.key, value }));
      chart.draw(chart.room);
    }
    // The kernel spaces ticks and labels by the width.
    // Each width is told once, or two views of one widget would take turns for ever.
    const { room } = charts[0];
    if (room && room !== toldWidth && Math.abs(room - model.get("width")) > WIDTH_SLACK) set("width", room);
    toldWidth = room;
  }

  function draw() {
    if (pressing) return waiting.add(draw);
    const template = document.createElement("template");
    template.innerHTML = new TextDecoder().decode(model.get("content"));
    el.morphing = true; // so that the events which this causes are not taken for the user's
    morph(el, template.content);
    el.morphing = false;
    showValues();
    startEntryBoxes();
    if (document.querySelector(".rs-app")) el.querySelectorAll("[data-place]").forEach((node) => keepPlace(node, send));
    for (const chart of el.querySelectorAll(".rs-chart")) {
      if (!("room" in chart)) resized.observe(chart);
    }
    drawCharts();
    raiseToast(el);
    if (!el.drawn) scrollToPlace(el);
    el.drawn = true;
    const nav = el.querySelector("[data-address]");
    if (nav) document.title = nav.dataset.address;
  }

  async function hear(message, buffers) {
    answered();
    if (message.file) download(message.file, buffers);
    else if (!("answered" in message)) afterwards.push(message);
    else if (replies.has(message.answered)) {
      // The drawing that came just before this answer is applied in a later turn of the browser's loop.
      await new Promise((done) => setTimeout(done));
      replies.get(message.answered)(message);
      replies.delete(message.answered);
      for (const request of afterwards.splice(0)) carryOut(el, request);
    }
  }

  // Closing another view of the same widget tells the kernel that it is not mounted.
  function stayMounted() {
    if (!stop.signal.aborted && !model.get("mounted")) set("mounted", true);
  }

  // A hidden chart has no room, and is measured again when it is shown.
  const resized = new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) target.room = Math.floor(contentRect.width);
    drawCharts();
  });
  const themed = new MutationObserver(drawCharts);
  const seen = new IntersectionObserver((entries) => {
    inSight = entries.at(-1).isIntersecting;
    drawCharts();
    // In JupyterLab, each notebook has a kernel of its own, in a tab of one window.
    if (inSight && !el.closest(".rs-app")) send({ returned: true });
  }, { rootMargin: "400px", scrollMargin: "400px" });
  seen.observe(el);
  themed.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  addEventListener("focus", () => {
    if (inSight) send({ returned: true });
  }, { signal: stop.signal });
  model.on("change:content", draw);
  model.on("msg:custom", hear);
  model.on("change:mounted", stayMounted);
  stayMounted();
  draw();
  const nav = el.querySelector("[data-address]");
  if (nav) startApp(nav, send, stop.signal, shared);

  return function takeDown() {
    stop.abort();
    for (const observer of [resized, themed, seen]) observer.disconnect();
    set("mounted", false);
  };
}
