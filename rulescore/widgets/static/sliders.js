// A bank of sliders. Each stops at its limit, and tells the kernel which drag a value belongs to.
function render({ model, el }) {
  el.classList.add("rs-sliders");
  const rows = new Map();
  let sent = model.get("state").handled, gesture = 0;
  const write = (node, text) => { if (node.textContent !== text) node.textContent = text; };

  function make() {
    const box = document.createElement("div");
    box.innerHTML = "<label><span></span><input type='range'></label><output></output><small></small>";
    const [label, input, output, note] = ["span", "input", "output", "small"].map((tag) => box.querySelector(tag));
    const row = { box, label, input, output, note };
    output.setAttribute("aria-live", "off");
    input.onpointerdown = input.onfocus = () => { gesture = Math.random(); };
    input.oninput = () => {
      if (+input.value > (row.item.limit ?? Infinity)) input.value = row.item.limit;
      const move = { value: +input.value, gesture, number: ++sent };
      const waiting = Object.entries(model.get("moved")).filter(([, m]) => m.number > model.get("state").handled);
      model.set("moved", { ...Object.fromEntries(waiting), [row.item.key]: move });
      model.save_changes();
    };
    return row;
  }

  function draw() {
    const { items, handled } = model.get("state");
    sent = Math.max(sent, handled);
    const keys = new Set(items.map((item) => item.key));
    for (const [key, row] of rows) if (!keys.has(key)) { row.box.remove(); rows.delete(key); }
    items.forEach((item, place) => {
      if (!rows.has(item.key)) rows.set(item.key, make());
      const row = rows.get(item.key), { input } = row;
      if (el.children[place] !== row.box) el.insertBefore(row.box, el.children[place] ?? null);
      row.item = item;
      // A scale that grew under the pointer would run away from it.
      const scale = input.matches(":active") ? {} : { min: item.low, max: item.high, step: item.step };
      for (const [name, value] of Object.entries(scale)) if (input[name] !== String(value)) input[name] = value;
      input.disabled = item.limit === item.low;
      // An answer to an earlier move must not pull the handle back.
      if (handled === sent && +input.value !== item.value) input.value = item.value;
      write(row.label, item.label);
      write(row.output, item.shown);
      write(row.note, item.note);
    });
  }
  model.on("change:state", draw);
  draw();
}
export default { render };
