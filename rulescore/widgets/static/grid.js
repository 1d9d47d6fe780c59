// Rows of text, fields and buttons. Elements are reused, so a redraw never takes the focus or half-typed text.
const TAGS = { text: "span", input: "input", select: "select", button: "button" };

function render({ model, el }) {
  el.classList.add("rs-grid");
  const table = el.appendChild(document.createElement("table"));
  const head = table.createTHead(), body = table.createTBody();
  const trim = (parent, length) => { while (parent.children.length > length) parent.lastChild.remove(); };

  function fill(td, cell, key) {
    if (td.dataset.kind !== cell.kind) {
      td.dataset.kind = cell.kind;
      td.shown = undefined;
      td.replaceChildren(document.createElement(TAGS[cell.kind]), document.createElement("small"));
    }
    const shown = JSON.stringify([key, cell]);
    if (td.shown === shown) return;
    const [node, small] = td.children, tell = () => model.send({ row: key, column: cell.column, value: node.value });
    const typing = node === document.activeElement && td.key === key && td.value === cell.value;
    Object.assign(td, { shown, key, value: cell.value, className: cell.style + (cell.error ? " rs-wrong" : "") });
    small.textContent = cell.error || cell.note;
    if (cell.label) node.setAttribute("aria-label", cell.label);
    node.disabled = cell.disabled;
    if (cell.kind === "select") node.replaceChildren(...cell.options.map(([text, value]) => new Option(text, value)));
    if (cell.kind === "input" || cell.kind === "select") {
      if (!typing || cell.kind === "select") node.value = cell.value;
      node.setAttribute("aria-invalid", !!cell.error);
      node.onchange = tell;
    } else node.textContent = cell.value;
    if (cell.kind === "button") node.onclick = tell;
  }

  function draw() {
    const { header, rows } = JSON.parse(model.get("content"));
    if (head.shown !== JSON.stringify(header)) {
      head.shown = JSON.stringify(header);
      head.replaceChildren();
      const tr = header.length ? head.insertRow() : null;
      for (const text of header) tr.appendChild(document.createElement(text ? "th" : "td")).textContent = text;
    }
    trim(body, rows.length);
    rows.forEach(({ key, cells, style }, r) => {
      const tr = body.rows[r] ?? body.insertRow();
      tr.className = style;
      trim(tr, cells.length);
      cells.forEach((cell, c) => fill(tr.cells[c] ?? tr.insertCell(), cell, key));
    });
  }

  // Up and down move between rows, as in a spreadsheet.
  table.onkeydown = ({ key, target, isComposing }) => {
    if (target.tagName !== "INPUT" || isComposing) return;
    const by = { ArrowUp: -1, ArrowDown: 1 }[key], td = target.closest("td");
    if (by) body.rows[td.parentNode.sectionRowIndex + by]?.cells[td.cellIndex]?.querySelector("input")?.focus();
    // In a cell, JupyterLab cancels the change that Enter would make by itself.
    if (key === "Enter") { target.blur(); target.focus(); }
  };
  model.on("change:content", draw);
  draw();
}
export default { render };
