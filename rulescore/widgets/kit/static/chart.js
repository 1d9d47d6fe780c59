// Draws a chart with the page's one copy of plotly.js, in the theme's ink and at the page's width.
const CONFIG = { displayModeBar: false, typesetMath: false, showAxisDragHandles: false };

function loadPlotly(shared) {
  window.rulescorePlotly ??= Promise.resolve(shared("rulescorePlotlySource"))
    .then((script) => import(URL.createObjectURL(new Blob([script], { type: "text/javascript" }))))
    .then(() => window.Plotly);
  return window.rulescorePlotly;
}

const isDark = () => document.body.dataset.jpThemeLight === "false";

// Returns a function that draws the chart at a width, if that, its source or the theme has changed.
function makeChart(el, Plotly, clicked) {
  el.source ??= el.textContent;
  el.innerHTML = "<div class='rs-key-line'></div><div class='rs-plot'><div></div><svg class='rs-labels'></svg></div>";
  const keyLine = el.firstChild;
  const [plot, overlay] = el.lastChild.children;
  let drawn = null;
  const layOver = () => drawOverlay(overlay, drawn.items, plot._fullLayout);

  // Reports where the pointer is, rather than plotly's nearest point, which may be a neighbour's.
  function click({ event }) {
    if (!("click" in el.dataset)) return;
    const { xaxis, yaxis } = plot._fullLayout;
    const box = plot.getBoundingClientRect();
    const pointer = event.changedTouches?.[0] ?? event;
    clicked({
      x: xaxis.p2l(pointer.clientX - box.left - xaxis._offset),
      y: yaxis.p2l(pointer.clientY - box.top - yaxis._offset),
    });
  }

  return function draw(width) {
    const before = drawn;
    const unchanged = before?.source === el.source && before.width === width && before.dark === isDark();
    if (!width || unchanged) return;
    const chart = JSON.parse(el.source);
    const { traces, items, key } = takeOverlay(chart);
    drawn = { source: el.source, width, dark: isDark(), items, key };
    const layout = {
      ...chart.layout,
      width,
      font: { ...chart.layout.font, color: isDark() ? "#e6e6e6" : "#1c1c1c" },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
    };
    Plotly.react(plot, traces, layout, CONFIG);
    if (key !== before?.key) keyLine.innerHTML = key;
    if (before) return;
    layOver();
    plot.on("plotly_afterplot", layOver);
    plot.on("plotly_click", click);
  };
}
