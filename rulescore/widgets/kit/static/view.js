// One widget in the browser: shows the HTML that the kernel draws, and tells the kernel what is done to it.
const HEARTBEAT = 2000, LONGEST_PRESS = 1500;

// Nothing moves between pressing the pointer and letting go, so a click lands on what was seen.
let pressing = null;
const waiting = new Set();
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

// A More shuts once anything but itself is pressed, or on Escape.
function shutMore({ target, type, key }) {
  for (const more of document.querySelectorAll(".rs-more[open]")) {
    if (type === "click" ? target === more.firstChild : key !== "Escape") continue;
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
addEventListener("focusin", nameSliders);

// In the app, a heading's address is #page?Heading.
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

// The app's links: they follow the address, name the tab, keep the kernel in touch, and switch the theme.
function followAddress(nav, send, signal) {
  const setTheme = (dark) => { document.body.dataset.jpThemeLight = String(!dark); };
  const tell = () => send({ key: nav.dataset.key, value: location.hash.slice(1) });
  document.documentElement.lang = "en";
  const theme = stored("localStorage").getItem("rulescore-theme");
  if (theme) setTheme(theme === "dark");
  nav.addEventListener("click", ({ target }) => {
    if (!target.matches(".rs-theme")) return;
    const dark = document.body.dataset.jpThemeLight !== "false";
    setTheme(dark);
    stored("localStorage").setItem("rulescore-theme", dark ? "dark" : "light");
  });
  addEventListener("hashchange", () => tell().then(() => (linkedHeading() ? linkedHeading().scrollIntoView() : scrollTo(0, 0))), { signal });
  // Voilà lets go of its kernel as soon as the page is asked to leave, and then nothing can be sent.
  let beat = () => send({});
  addEventListener("beforeunload", () => { beat = asked; }, { signal });
  const heartbeat = served ? setInterval(() => beat(), HEARTBEAT) : null;
  signal.addEventListener("abort", () => clearInterval(heartbeat));
  return tell();
}

// A page saved as HTML has no kernel `running` behind it.
function render({ model, el, running }, shared) {
  el.classList.add("rs", "rs-view", "tex2jax_ignore", "mathjax_ignore");
  const stop = new AbortController(), replies = new Map(), afterwards = [];
  const set = (name, value) => { model.set(name, value); model.save_changes(); };
  let inSight = false, told = 0;

  function send(message, buffers) {
    if (!running && !message.key) return;
    const number = Math.random();
    asked();
    if (message.key) document.querySelectorAll(".rs-toast").forEach((toast) => toast.togglePopover?.(false));
    model.send({ ...message, number }, undefined, buffers);
    return new Promise((done) => replies.set(number, done));
  }
  const showValues = listen(el, send), showEntries = listenToEntry(el, send);

  // A chart waits until it is near the screen: a page may have dozens.
  async function drawCharts() {
    const charts = el.querySelectorAll(".rs-chart");
    if (!charts.length || !inSight) return;
    const Plotly = await loadPlotly(shared);
    for (const chart of charts) {
      chart.draw ??= makeChart(chart, Plotly, (value) => send({ key: chart.dataset.key, value }));
      chart.draw(chart.room);
    }
    // The kernel spaces ticks and labels by the width, which is worth a redraw only for a real change.
    // Each width is told once, or two views of one widget would take turns for ever.
    const { room } = charts[0];
    if (room && room !== told && Math.abs(room - model.get("width")) > 40) set("width", room);
    told = room;
  }

  function draw() {
    if (pressing) return waiting.add(draw);
    const template = document.createElement("template");
    template.innerHTML = new TextDecoder().decode(model.get("content"));
    el.morphing = true;
    morph(el, template.content);
    el.morphing = false;
    showValues();
    showEntries();
    if (document.querySelector(".rs-app")) el.querySelectorAll("[data-place]").forEach((node) => keepPlace(node, send));
    for (const chart of el.querySelectorAll(".rs-chart")) if (!("room" in chart)) resized.observe(chart);
    drawCharts();
    const toast = el.querySelector(".rs-toast"), nav = el.querySelector("[data-address]");
    if (toast?.isConnected && !toast.told) {
      toast.told = true;
      toast.showPopover?.();
      toast.querySelector(".rs-primary")?.focus({ preventScroll: true });
    }
    const resume = el.querySelector("[data-resume]");
    if (resume && !el.drawn) setTimeout(() => resume.scrollIntoView({ block: "center" }), 300);
    if (!el.drawn && el.contains(linkedHeading())) linkedHeading().scrollIntoView();
    el.drawn = true;
    if (nav) document.title = nav.dataset.address;
  }

  function carryOut({ focus, show }) {
    const named = (node) => (node.ariaLabel ?? node.textContent) === focus && isShown(node);
    if (focus) [...el.querySelectorAll("button, input, select, textarea")].find(named)?.focus();
    if (!show) return;
    const elsewhere = () => [...document.querySelectorAll(show)].find(isShown);
    (el.querySelector(show) ?? (el.closest(".rs-app") && elsewhere()))?.scrollIntoView({ block: "nearest" });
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
      afterwards.splice(0).forEach(carryOut);
    }
  }

  // A hidden chart has no room, and is measured again when it is shown.
  const resized = new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) target.room = Math.floor(contentRect.width);
    drawCharts();
  });
  const themed = new MutationObserver(drawCharts);
  const seen = new IntersectionObserver((entries) => {
    inSight = entries.at(-1).isIntersecting;
    nameSliders();
    drawCharts();
    // In JupyterLab, each notebook has a kernel of its own, in a tab of one window.
    if (inSight && !el.closest(".rs-app")) send({ returned: true });
  }, { rootMargin: "400px", scrollMargin: "400px" });
  seen.observe(el);
  themed.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  addEventListener("focus", () => inSight && send({ returned: true }), { signal: stop.signal });
  model.on("change:content", draw);
  model.on("msg:custom", hear);
  // Also brings it back if another view of the same widget is closed.
  model.on("change:mounted", () => stop.signal.aborted || model.get("mounted") || set("mounted", true));
  if (!model.get("mounted")) set("mounted", true);
  draw();
  const nav = el.querySelector("[data-address]");
  // Once the first page is up, get ready for any that has a chart.
  if (nav) followAddress(nav, send, stop.signal).then(() => setTimeout(loadPlotly, 1000, shared));

  return () => {
    stop.abort();
    for (const observer of [resized, themed, seen]) observer.disconnect();
    set("mounted", false);
  };
}
