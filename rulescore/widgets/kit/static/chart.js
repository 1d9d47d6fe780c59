// Draws a chart with the page's one copy of plotly.js, in the theme's ink and at the page's width.
const CONFIG = { displayModeBar: false, typesetMath: false, showAxisDragHandles: false };

function loadPlotly(shared) {
  window.rulescorePlotly ??= Promise.resolve(shared("rulescorePlotlySource"))
    .then((script) => import(URL.createObjectURL(new Blob([script], { type: "text/javascript" }))))
    .then(() => window.Plotly);
  return window.rulescorePlotly;
}

// Returns what to call whenever its source, its width or the theme may have changed.
function makeChart(el, Plotly, clicked) {
  el.source ??= el.textContent;
  el.innerHTML = "<div class='rs-key-line'></div><div class='rs-plot'><div></div><svg class='rs-labels'></svg></div>";
  const keyLine = el.firstChild, [plot, overlay] = el.lastChild.children;
  let labels = null, drawn = [];
  const label = () => drawOverlay(overlay, labels, plot._fullLayout);

  // Where the pointer is, rather than plotly's nearest point, which may be a neighbour's.
  function click({ event }) {
    const { xaxis, yaxis } = plot._fullLayout, box = plot.getBoundingClientRect();
    const pointer = event.changedTouches?.[0] ?? event;
    const x = xaxis.p2l(pointer.clientX - box.left - xaxis._offset), y = yaxis.p2l(pointer.clientY - box.top - yaxis._offset);
    if ("click" in el.dataset) clicked({ x, y });
  }

  return (width) => {
    const wanted = [el.source, width, document.body.dataset.jpThemeLight];
    if (!width || wanted.every((each, n) => each === drawn[n])) return;
    drawn = wanted;
    const chart = JSON.parse(el.source), { layout } = chart, first = !labels;
    const [data, words, key] = takeOverlay(chart);
    labels = words;
    layout.width = width;
    layout.font = { ...layout.font, color: document.body.dataset.jpThemeLight === "false" ? "#e6e6e6" : "#1c1c1c" };
    layout.paper_bgcolor = layout.plot_bgcolor = "rgba(0,0,0,0)";
    Plotly.react(plot, data, layout, CONFIG);
    if (keyLine.shown !== key) keyLine.innerHTML = keyLine.shown = key;
    if (!first) return;
    label();
    plot.on("plotly_afterplot", label);
    plot.on("plotly_click", click);
  };
}
