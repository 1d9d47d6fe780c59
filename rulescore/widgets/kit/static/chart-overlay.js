// Plotly measures every word on every redraw, which takes longer than drawing all the bars. So a chart's
// words and ruled lines are taken out of its figure and laid over it, where only those that change are touched.
// This reads plotly's private layout, in which an axis has an `_offset` and a `_length` in pixels, and `l2p` turns a
// value into pixels along it.
const ANCHORS = { "middle center": "middle", "middle left": "end", "middle right": "start" };
const SYMBOLS = { diamond: "◆", x: "✖", square: "■", "triangle-down": "▼" };
const DASHES = { solid: "none", dot: "3 3", dash: "8 6" };
const svg = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);

// Returns the HTML for one trace in the chart's key.
function keyEntry({ name, type, mode, marker, line }) {
  let style = `color:${marker?.color}`;
  if (type === "bar") {
    const hatch = marker.pattern ? "repeating-linear-gradient(135deg,#0000 0 3px,#888 3px 4px)," : "";
    style = `width:14px;height:10px;border:1px solid #888;background:${hatch}${marker.color}`;
  } else if (mode === "lines") {
    const dash = line.dash === "dot" ? "dotted" : "solid";
    style = `width:18px;border-top:2px ${dash} ${line.color}`;
  }
  const symbol = mode === "markers" ? SYMBOLS[marker.symbol] : "";
  return `<span><i style="${style}">${symbol}</i> ${name}</span>`;
}

// Returns a label for each point of a text trace. A label on a bar has `bar`: its start, its end and its words.
function labelsOf(trace) {
  return trace.x.map((x, n) => ({
    x,
    y: trace.y[n],
    text: trace.text[n],
    bar: trace.customdata?.[n],
    colour: trace.textfont?.color,
    anchor: ANCHORS[trace.textposition],
  }));
}

// Takes the axes' words out of the layout of a chart of named rows, and returns them as labels.
// A row's name has no `x`. A label under the plot has `below`, in pixels.
function takeAxisLabels(layout) {
  const { xaxis, yaxis } = layout;
  const title = { text: xaxis.title.text, below: 36 };
  const names = yaxis.ticktext.map((text, n) => ({ text, y: yaxis.tickvals[n], anchor: "end" }));
  const ticks = (xaxis.tickvals ?? []).map((x) => ({ text: String(x), x, below: 18 }));
  delete xaxis.title;
  xaxis.showticklabels = false;
  if (xaxis.showgrid === false) layout.xaxis = { type: "linear", range: xaxis.range, fixedrange: xaxis.fixedrange, visible: false };
  layout.yaxis = { type: "linear", range: yaxis.range, fixedrange: true, visible: false };
  return { title, names, ticks };
}

// Returns the `traces` that are left for plotly, the `items` that go over them, and for a chart of named rows its `key`.
function takeOverlay({ data, layout }) {
  const labels = data.filter((trace) => trace.mode === "text").flatMap(labelsOf);
  const rest = data.filter((trace) => trace.mode !== "text");
  if (!layout.yaxis?.ticktext) return { traces: rest, items: labels, key: "" };
  const { title, names, ticks } = takeAxisLabels(layout);
  // Our key takes the place of plotly's legend, and of the room left for it.
  layout.showlegend = false;
  layout.margin.t = 4;
  layout.height -= 26;
  const lines = rest.filter((trace) => trace.mode === "lines");
  return {
    traces: rest.filter((trace) => trace.mode !== "lines"),
    items: [...lines, title, ...names, ...labels, ...ticks],
    key: rest.filter((trace) => trace.showlegend).map(keyEntry).join(""),
  };
}

const measured = new Map();
const ruler = new OffscreenCanvas(1, 1).getContext("2d");
ruler.font = "11px system-ui, sans-serif";

// Returns a label's plain `words`, and their `width`. The text was escaped for plotly, whose markup is HTML's.
function measure(text) {
  if (measured.size > 5000) measured.clear();
  if (!measured.has(text)) {
    const words = Object.assign(document.createElement("template"), { innerHTML: text }).content.textContent;
    measured.set(text, { words, width: ruler.measureText(words).width });
  }
  return measured.get(text);
}

// Returns as much of the text as fits in `room` pixels.
function fitted(text, room) {
  const { words, width } = measure(text);
  if (width <= room) return words;
  const letters = [...words];
  const fit = Math.floor(letters.length * room / width);
  if (fit > 5) return `${letters.slice(0, fit - 2).join("").trimEnd()}…`;
  return room > 6 ? letters[0] : "";
}

// Returns the SVG text for a label. Its words are empty while it is outside the plot.
function placed({ x, y, text, bar, below, colour = "currentColor", anchor = "middle" }, { xaxis, yaxis }) {
  const withinPlot = (value) => Math.max(0, Math.min(xaxis._length, xaxis.l2p(value)));
  let { words } = measure(text);
  let left;
  if (bar) {
    // It is fitted to what shows of the bar, so zooming in reveals more of it.
    const [start, end, barWords] = bar;
    words = fitted(barWords, withinPlot(end) - withinPlot(start) - 6);
    left = (withinPlot(start) + withinPlot(end)) / 2;
  } else if (x === undefined) {
    left = below ? xaxis._length / 2 : -6;
  } else {
    left = xaxis.l2p(x);
    if (left !== withinPlot(x)) words = "";
  }
  const down = below ? yaxis._length + below : yaxis.l2p(y) + 4;
  const inRange = down >= 0 && down <= yaxis._length + 4;
  if (!below && !inRange) words = "";
  const onAnAxis = x === undefined || below;
  const haloed = !bar && colour === "currentColor";
  const attributes = {
    x: Math.round(xaxis._offset + left),
    y: Math.round(yaxis._offset + down),
    fill: colour,
    "text-anchor": anchor,
    "font-size": onAnAxis ? 12 : 11,
    "font-weight": text.startsWith("<b>") ? 600 : 400,
    class: haloed ? "rs-haloed" : "",
  };
  return { tag: "text", words, attributes };
}

// Returns the SVG path for a trace of lines that run from left to right or down, cut off at the plot's edges.
function ruled({ x, y, line }, { xaxis, yaxis }) {
  const point = (left, value) => `${Math.round(xaxis._offset + left) + 0.5},${yaxis._offset + yaxis.l2p(value)}`;
  let d = "";
  for (let n = 0; n + 1 < x.length; n++) {
    if (x[n] === null || x[n + 1] === null) continue; // a gap between two lines
    const from = xaxis.l2p(x[n]);
    const to = xaxis.l2p(x[n + 1]);
    if (to < 0 || from > xaxis._length) continue;
    const cutAt = (left) => point(left, y[n] + (y[n + 1] - y[n]) * (left - from) / (to - from));
    const start = from < 0 ? cutAt(0) : point(from, y[n]);
    const end = to > xaxis._length ? cutAt(xaxis._length) : point(to, y[n + 1]);
    d += `M${start}L${end}`;
  }
  const attributes = { d, stroke: line.color, "stroke-width": line.width, "stroke-dasharray": DASHES[line.dash] };
  return { tag: "path", words: "", attributes };
}

function drawOverlay(overlay, items, axes) {
  while (overlay.children.length > items.length) overlay.lastChild.remove();
  items.forEach((item, n) => {
    const { tag, words, attributes } = item.line ? ruled(item, axes) : placed(item, axes);
    if (!overlay.children[n]) overlay.appendChild(svg(tag));
    else if (overlay.children[n].tagName !== tag) overlay.children[n].replaceWith(svg(tag));
    const node = overlay.children[n];
    if (node.textContent !== words) node.textContent = words;
    for (const [name, value] of Object.entries(attributes)) {
      if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
    }
  });
}
