// Draws a figure with the page's one copy of plotly.js, in the theme's ink and at the page's width.
const plotly = () => window.rulescorePlotly ?? new Promise((done) =>
  window.addEventListener("rulescore-plotly", () => done(window.rulescorePlotly), { once: true }));

const CONFIG = { displayModeBar: false, typesetMath: false, showAxisDragHandles: false };

function render({ model, el }) {
  el.innerHTML = "<div class='rs-key-line'></div><div class='rs-plot'><div></div><svg class='rs-labels'></svg></div>";
  const keyLine = el.firstChild, [plot, overlay] = el.lastChild.children;
  el.classList.add("rs-chart");
  el.setAttribute("role", "img");
  let Plotly, width = 0, labels = null;

  const label = () => drawOverlay(overlay, labels, plot._fullLayout);

  function draw() {
    if (!Plotly || !width || !model.get("figure").byteLength) return;
    const figure = JSON.parse(new TextDecoder().decode(model.get("figure"))), { layout } = figure, first = !labels;
    const [data, words, key] = takeOverlay(figure);
    labels = words;
    el.setAttribute("aria-label", model.get("label"));
    layout.width = width;
    layout.font.color = document.body.dataset.jpThemeLight === "false" ? "#e6e6e6" : "#1c1c1c";
    Plotly.react(plot, data, layout, CONFIG);
    if (keyLine.shown !== key) keyLine.innerHTML = keyLine.shown = key;
    if (!first) return;
    label();
    plot.on("plotly_afterplot", label);
    plot.on("plotly_click", ({ points: [{ x, y }] }) => model.send({ x, y }));
  }

  const resized = new ResizeObserver(() => {
    if (!el.clientWidth || el.clientWidth === width) return;
    width = el.clientWidth;
    draw();
    // The kernel spaces ticks and labels by the width, which is worth a redraw only for a real change.
    if (Math.abs(width - model.get("width")) > 40) {
      model.set("width", width);
      model.save_changes();
    }
  });
  const themed = new MutationObserver(draw);
  resized.observe(el);
  themed.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  model.on("change:figure", draw);
  Promise.resolve(plotly()).then((loaded) => { Plotly = loaded; draw(); });
  return () => { resized.disconnect(); themed.disconnect(); Plotly?.purge(plot); };
}
export default { render };
