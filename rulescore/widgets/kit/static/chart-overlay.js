// Plotly measures every word on every redraw, which takes longer than drawing all the bars. So a chart's
// words and ruled lines are taken out of its figure and laid over it, where only those that change are touched.
const ANCHORS = { "middle center": "middle", "middle left": "end", "middle right": "start" };
const SYMBOLS = { diamond: "◆", x: "✖", square: "■", "triangle-down": "▼" };
const DASHES = { solid: "none", dot: "3 3", dash: "8 6" };
const svg = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);

function keyEntry({ name, type, mode, marker, line }) {
  const hatch = marker?.pattern ? ",repeating-linear-gradient(135deg,#0000 0 3px,#888 3px 4px)" : "";
  const style = type === "bar" ? `width:14px;height:10px;border:1px solid #888;background:${(hatch + "," + marker.color).slice(1)}`
    : mode === "lines" ? `width:18px;border-top:2px ${line.dash === "dot" ? "dotted" : "solid"} ${line.color}`
    : `color:${marker.color}`;
  return `<span><i style="${style}">${mode === "markers" ? SYMBOLS[marker.symbol] : ""}</i> ${name}</span>`;
}

// Returns the traces that are left, what goes over them, and for a chart of named rows its key.
function takeOverlay({ data, layout }) {
  const labels = data.filter((trace) => trace.mode === "text").flatMap((trace) => trace.x.map((x, n) => ({
    x, y: trace.y[n], text: trace.text[n], bar: trace.customdata?.[n],
    colour: trace.textfont?.color, anchor: ANCHORS[trace.textposition],
  })));
  const rest = data.filter((trace) => trace.mode !== "text"), { xaxis, yaxis } = layout;
  if (!yaxis?.ticktext) return [rest, labels, ""];
  const names = yaxis.ticktext.map((text, n) => ({ text, y: yaxis.tickvals[n], anchor: "end" }));
  const ticks = (xaxis.tickvals ?? []).map((x) => ({ text: String(x), x, below: 18 }));
  const title = { text: xaxis.title.text, below: 36 };
  layout.showlegend = xaxis.showticklabels = false;
  layout.yaxis = { type: "linear", range: yaxis.range, fixedrange: true, visible: false };
  if (xaxis.showgrid === false) layout.xaxis = { type: "linear", range: xaxis.range, fixedrange: xaxis.fixedrange, visible: false };
  layout.margin.t = 4;
  layout.height -= 26;
  delete xaxis.title;
  const lines = rest.filter((trace) => trace.mode === "lines");
  const key = rest.filter((trace) => trace.showlegend).map(keyEntry).join("");
  return [rest.filter((trace) => !lines.includes(trace)), [...lines, title, ...names, ...labels, ...ticks], key];
}

// Each label's plain words, and their width. The text was escaped for plotly, whose markup is HTML's.
const measured = new Map(), ruler = new OffscreenCanvas(1, 1).getContext("2d");
ruler.font = "11px system-ui, sans-serif";
function measure(text) {
  if (measured.size > 5000) measured.clear();
  if (!measured.has(text)) {
    const words = Object.assign(document.createElement("template"), { innerHTML: text }).content.textContent;
    measured.set(text, [words, ruler.measureText(words).width]);
  }
  return measured.get(text);
}

function fitted(text, room) {
  const [words, width] = measure(text), letters = [...words], fit = Math.floor(letters.length * room / width);
  if (width <= room) return words;
  return fit > 5 ? `${letters.slice(0, fit - 2).join("").trimEnd()}…` : room > 6 ? letters[0] : "";
}

// A bar's label is fitted to what shows of the bar, so zooming in reveals more of it.
function placed({ x, y, text, bar, below, colour = "currentColor", anchor = "middle" }, { xaxis, yaxis }) {
  const across = (value) => Math.max(0, Math.min(xaxis._length, xaxis.l2p(value)));
  const down = below ? yaxis._length + below : yaxis.l2p(y) + 4;
  let words = measure(text)[0], left = x === undefined ? (below ? xaxis._length / 2 : -6) : xaxis.l2p(x);
  if (bar) [words, left] = [fitted(bar[2], across(bar[1]) - across(bar[0]) - 6), (across(bar[0]) + across(bar[1])) / 2];
  const shown = (below || (down >= 0 && down <= yaxis._length + 4)) && (bar || x === undefined || left === across(x));
  return [shown ? words : "", {
    x: Math.round(xaxis._offset + left), y: Math.round(yaxis._offset + down), fill: colour, "text-anchor": anchor,
    "font-size": x === undefined || below ? 12 : 11, "font-weight": text.startsWith("<b>") ? 600 : 400,
    class: bar || colour !== "currentColor" ? "" : "rs-haloed",
  }];
}

// A trace of separate straight lines, each either across or down, cut off at the edges of the plot.
function ruled({ x, y, line }, { xaxis, yaxis }) {
  let d = "";
  for (let n = 0; n < x.length; n += 3) {
    const [from, to] = [x[n], x[n + 1]].map((value) => xaxis.l2p(value));
    if (to < 0 || from > xaxis._length) continue;
    const point = (left, value) => `${Math.round(xaxis._offset + left) + 0.5},${yaxis._offset + yaxis.l2p(value)}`;
    d += `M${point(Math.max(0, from), y[n])}L${point(Math.min(xaxis._length, to), y[n + 1])}`;
  }
  return ["", { d, stroke: line.color, "stroke-width": line.width, "stroke-dasharray": DASHES[line.dash] }];
}

function drawOverlay(overlay, items, axes) {
  while (overlay.children.length > items.length) overlay.lastChild.remove();
  items.forEach((item, n) => {
    const tag = item.line ? "path" : "text", [words, attributes] = (item.line ? ruled : placed)(item, axes);
    if (!overlay.children[n]) overlay.appendChild(svg(tag));
    else if (overlay.children[n].tagName !== tag) overlay.children[n].replaceWith(svg(tag));
    const node = overlay.children[n];
    if (node.textContent !== words) node.textContent = words;
    for (const [name, value] of Object.entries(attributes))
      if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
  });
}
