// What a page needs of the browser: downloads, news of its tab, and a warning when the kernel has gone.
const PATIENCE = 10000;

function render({ model, el }) {
  const cure = document.body.dataset.voila ? "reload the page" : "choose Run > Run All Cells";
  el.innerHTML = "<div class='rs-notice rs-bad' role='alert' hidden>Rulescore is not answering, so changes made " +
    `now are not saved. Earlier work is safe: ${cure}, starting Rulescore again if it was stopped.</div>`;
  const warning = el.firstChild, stop = new AbortController(), options = { signal: stop.signal };
  let timer = null;

  function ask(what, go) {
    timer ??= setTimeout(() => { warning.hidden = false; }, PATIENCE);
    model.send({ what, go });
  }
  // The control may still be on its way to the page.
  function focusOn(selector, tries) {
    const page = el.closest(".rs"), control = page?.querySelector(selector);
    page?.querySelectorAll(".rs-live").forEach((region) => region.setAttribute("aria-live", "polite"));
    control?.focus();
    if (tries && document.activeElement !== control) setTimeout(() => focusOn(selector, tries - 1), 30);
  }
  model.on("msg:custom", ({ file, focus, go, show }, buffers) => {
    clearTimeout(timer);
    timer = null;
    warning.hidden = true;
    if (go) location.href = go;
    if (focus) focusOn(focus, 150);
    // After the redraw that came with it has been laid out.
    if (show) setTimeout(() => el.closest(".rs")?.querySelector(show)?.scrollIntoView({ block: "nearest" }), 150);
    if (!file) return;
    const link = Object.assign(document.createElement("a"), { download: file, href: URL.createObjectURL(new Blob(buffers)) });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  });
  window.addEventListener("focus", () => ask("return"), options);
  document.addEventListener("pointerup", () => timer ?? ask("ping"), options);
  // Or JupyterLab would take the arrow keys from a slider or a list. It looks for this on the control itself.
  document.addEventListener("focusin", ({ target }) => {
    if (target.closest(".rs")) target.dataset.lmSuppressShortcuts = "";
  }, options);
  // In JupyterLab, pages are tabs of one window.
  const shown = new IntersectionObserver(([entry]) => entry.isIntersecting && ask("return"));
  shown.observe(el);
  if (document.body.dataset.voila) {
    document.title = model.get("title");
    document.documentElement.lang = "en";
    // Leaving stops the kernel, so it must first have dealt with the last edit.
    document.addEventListener("click", (click) => {
      const link = click.target.closest(".rs a[href]");
      if (!link || click.ctrlKey || click.metaKey || click.shiftKey || !warning.hidden) return;
      click.preventDefault();
      ask("leave", link.href);
    }, options);
  }
  return () => { stop.abort(); shown.disconnect(); clearTimeout(timer); };
}
export default { render };
