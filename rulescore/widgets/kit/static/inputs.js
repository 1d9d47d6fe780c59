// What the user does to a widget's controls. A control's `unsaved` holds from their touching it until the kernel has it.
const PAUSE = 400;
const isText = (node) => node.matches("input:not([type]), textarea");
const valueOf = (node) => (node.type === "checkbox" ? (node.checked ? "True" : "False") : node.value);

// Whether an input method has used the key, as when Enter confirms a word. Safari tells this only by the key's code.
const isForInputMethod = (event) => event.keyCode === 229;

// The moves of one gesture, such as a drag, all start from where it began and undo as one.
function beginGesture(node) {
  node.gesture = { id: Math.random(), cancelled: false };
}

// A browser may be set to refuse storage.
function stored(kind) {
  try {
    return window[kind];
  } catch {
    return { getItem() {}, setItem() {}, removeItem() {} };
  }
}

// Typed text is kept for the tab, so that it outlives a reload or a lost kernel.
const draftKey = (node) => JSON.stringify([location.hash, node.ariaLabel, node.dataset.subject, node.dataset.value]);

function keepDraft(node) {
  forgetDraft(node);
  node.draft = draftKey(node);
  stored("sessionStorage").setItem(node.draft, node.value);
}

function forgetDraft(node) {
  if (node.draft) stored("sessionStorage").removeItem(node.draft);
  node.draft = null;
}

// The first time that a tab bar or a chooser is drawn in the app, it goes back to where it was before a reload.
function keepPlace(node, send) {
  const name = `place ${node.dataset.place}`, store = stored("sessionStorage"), list = node.querySelector("select");
  const before = node.kept ? null : store.getItem(name);
  const here = list?.dataset.value ?? node.querySelector("[aria-pressed=true]")?.textContent;
  node.kept = true;
  store.setItem(name, here);
  if (before == null || before === here) return;
  const tab = [...node.querySelectorAll("button")].find((button) => button.textContent === before);
  if (list) send({ key: list.dataset.key, value: before });
  else if (tab) send({ key: tab.dataset.key });
}

function listen(el, send) {
  const on = (type, handle) => el.addEventListener(type, (event) => el.morphing || handle(event.target, event));

  async function handOver(node) {
    if (!node.unsaved || node.sent === valueOf(node)) return;
    const sent = node.sent = valueOf(node);
    await send({ key: node.dataset.key, value: node.type === "checkbox" ? node.checked : sent });
    if (node.sent === sent) node.sent = null;
    if (valueOf(node) !== sent) return;
    node.unsaved = false;
    forgetDraft(node);
    show(node);
  }

  // One value is on its way at a time, so a fast drag never builds up a queue.
  async function slide(node) {
    if (+node.value > +node.dataset.limit) node.value = node.dataset.limit;
    if (node.unsaved) return;
    node.unsaved = true;
    const state = () => ({ amount: node.valueAsNumber, gesture: node.gesture?.id ?? 0, cancelled: node.gesture?.cancelled });
    let sent;
    while (JSON.stringify(sent) !== JSON.stringify(state())) {
      sent = state();
      await send({ key: node.dataset.key, value: sent });
    }
    node.unsaved = false;
    show(node);
  }

  async function submit(form) {
    const boxes = [...form.querySelectorAll("[data-on=submit]")];
    const value = Object.fromEntries(boxes.map((box) => [box.ariaLabel, box.value]));
    if (form.busy) return;
    form.busy = true;
    await send({ key: form.dataset.key, value });
    form.busy = false;
    boxes.forEach(forgetDraft);
  }

  async function press(button, event) {
    const { on: kind, key } = button.dataset;
    // The second half of a double-click may land on whatever has moved under the pointer.
    const again = event.detail > 1 && !(kind === "repeat" && listen.pressed === button);
    listen.pressed = button;
    if (kind === "click" && button.busy) event.preventDefault();
    else if (again) event.preventDefault();
    else if (kind === "browse") button.nextElementSibling.click();
    else if (key) {
      button.busy = true;
      await send({ key });
      button.busy = false;
    }
  }

  async function upload(node) {
    const [file] = node.files;
    if (!file) return;
    const buffers = file.size <= node.dataset.limit ? [await file.arrayBuffer()] : [];
    send({ key: node.dataset.key, value: { name: file.name, size: file.size } }, buffers);
    node.value = "";
  }

  // Up and down move between a grid's rows, as in a spreadsheet.
  function changeRow(node, by) {
    const cell = node.closest("td"), rows = cell?.closest("tbody").rows;
    rows?.[cell.parentNode.sectionRowIndex + by]?.cells[cell.cellIndex]?.querySelector("input")?.focus();
  }

  function show(node) {
    if (node.nextElementSibling?.matches("datalist") && !node.list) {
      node.setAttribute("list", node.nextElementSibling.id = `rs-${Math.random()}`);
    }
    const draft = isText(node) && !node.seen ? stored("sessionStorage").getItem(draftKey(node)) : null;
    node.seen = true;
    if (draft != null) {
      Object.assign(node, { value: draft, unsaved: true, draft: draftKey(node) });
      if (node.dataset.on !== "submit") handOver(node);
    }
    // Text that is saved at each pause may come back tidied, which must not happen under the cursor.
    const typing = node.dataset.on === "typing" && node === document.activeElement;
    if (node.unsaved && node.matches("select") && node.selectedIndex < 0) node.unsaved = false;
    if (node.unsaved || (typing && node.value)) return;
    if (node.type === "checkbox") node.checked = node.dataset.value === "True";
    else if (node.value !== node.dataset.value) node.value = node.dataset.value;
  }

  on("click", (target, event) => target.closest("button") && press(target.closest("button"), event));
  on("submit", (form, event) => { event.preventDefault(); submit(form); });
  on("pointerdown", beginGesture);
  on("focusin", beginGesture);
  // Or JupyterLab would take the keys for its shortcuts. Some match the focused element itself, so an ancestor will not do.
  el.addEventListener("focusin", ({ target }) => target.setAttribute("data-lm-suppress-shortcuts", "true"));
  on("focusout", (node) => ["leave", "typing"].includes(node.dataset.on) && (node.unsaved ? handOver(node) : show(node)));
  on("change", (node) => node.dataset.on === "file" && upload(node));
  on("input", (node) => {
    const kind = node.dataset.on;
    if (kind === "slide") return slide(node);
    node.unsaved = true;
    if (isText(node)) keepDraft(node);
    if (kind === "change") handOver(node);
    clearTimeout(node.pause);
    if (kind === "typing") node.pause = setTimeout(handOver, PAUSE, node);
  });
  on("keydown", (node, event) => {
    if (event.key === "Enter" && event.repeat && node.dataset.on !== "repeat" && !node.matches("textarea")) event.preventDefault();
    else if (isForInputMethod(event) || !node.matches("input:not([type])")) return;
    else if (event.key === "Enter") {
      // In a cell, JupyterLab cancels what Enter would do by itself.
      event.preventDefault();
      if (node.form) node.form.requestSubmit();
      else handOver(node);
    } else if (["ArrowUp", "ArrowDown"].includes(event.key) && !node.list) changeRow(node, event.key === "ArrowUp" ? -1 : 1);
  });

  return () => el.querySelectorAll("[data-value]").forEach(show);
}
