// Draws a figure with the page's one copy of plotly.js, in the theme's ink and at the page's width.
const plotly = () => window.rulescorePlotly ?? new Promise((done) =>
  window.addEventListener("rulescore-plotly", () => done(window.rulescorePlotly), { once: true }));

async function render({ model, el }) {
  const plot = el.appendChild(document.createElement("div"));
  el.classList.add("rs-chart");
  el.setAttribute("role", "img");
  let Plotly, width = 0, listening = false;

  function draw() {
    if (!Plotly || !width || !model.get("figure")) return;
    const { data, layout } = JSON.parse(model.get("figure"));
    el.setAttribute("aria-label", model.get("label"));
    layout.width = width;
    layout.font.color = document.body.dataset.jpThemeLight === "false" ? "#e6e6e6" : "#1c1c1c";
    Plotly.react(plot, data, layout, { displayModeBar: false, typesetMath: false });
    if (!listening) plot.on("plotly_click", ({ points: [{ x, y }] }) => model.send({ x, y }));
    listening = true;
  }

  const resized = new ResizeObserver(() => {
    if (!el.clientWidth || el.clientWidth === width) return;
    width = el.clientWidth;
    draw();
    // The kernel fits labels to the bars, which is worth a redraw only for a real change.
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
