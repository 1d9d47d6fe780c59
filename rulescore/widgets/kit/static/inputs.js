// What the user does to a widget's controls. The kernel gives each a `data-key`, the `data-value` that it should show,
// and a `data-on` that says when it hands over its value. It is `unsaved` from their touching it until the kernel has it.
const TYPING_PAUSE = 400; // milliseconds
const isText = (node) => node.matches("input:not([type]), textarea");
const valueOf = (node) => (node.type === "checkbox" ? node.checked : node.value);

// Whether an input method has used the key, as when Enter confirms a word. Safari tells this only by the key's code.
const isForInputMethod = (event) => event.keyCode === 229;

// The moves of one gesture, such as a drag, all start from where it began and undo as one.
function beginGesture(node) {
  node.gesture = { id: Math.random(), cancelled: false };
}

// Returns the browser's storage of that kind or, if it is set to refuse, one that keeps nothing.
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
  const name = `place ${node.dataset.place}`;
  const store = stored("sessionStorage");
  const list = node.querySelector("select");
  const before = node.kept ? null : store.getItem(name);
  const here = list?.dataset.value ?? node.querySelector("[aria-pressed=true]")?.textContent;
  node.kept = true;
  store.setItem(name, here);
  if (before == null || before === here) return;
  const tab = [...node.querySelectorAll("button")].find((button) => button.textContent === before);
  if (list) send({ key: list.dataset.key, value: before });
  else if (tab) send({ key: tab.dataset.key });
}

let lastPressed = null;

// Tells the kernel what is done to the controls within `el`. Returns what to call after each drawing.
function listen(el, send) {
  function on(type, handle) {
    el.addEventListener(type, (event) => {
      if (!el.morphing) handle(event.target, event);
    });
  }

  async function handOver(node) {
    const value = valueOf(node);
    if (!node.unsaved || node.sent === value) return;
    node.sent = value;
    await send({ key: node.dataset.key, value });
    if (node.sent === value) node.sent = null;
    if (valueOf(node) !== value) return; // the user has gone on, and there is more to hand over
    node.unsaved = false;
    forgetDraft(node);
    show(node);
  }

  // One value is on its way at a time, so a fast drag never builds up a queue.
  async function slide(node) {
    if (node.valueAsNumber > Number(node.dataset.limit)) node.value = node.dataset.limit;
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

  async function submit(form, event) {
    event.preventDefault();
    if (form.busy) return;
    const boxes = [...form.querySelectorAll("[data-on=submit]")];
    const value = Object.fromEntries(boxes.map((box) => [box.ariaLabel, box.value]));
    form.busy = true;
    await send({ key: form.dataset.key, value });
    form.busy = false;
    boxes.forEach(forgetDraft);
  }

  async function press(target, event) {
    const button = target.closest("button");
    if (!button) return;
    const { on: kind, key } = button.dataset;
    const repeating = kind === "repeat" && lastPressed === button;
    lastPressed = button;
    // The second half of a double-click may land on whatever has moved under the pointer.
    const secondHalf = event.detail > 1 && !repeating;
    const unanswered = kind === "click" && button.busy;
    if (secondHalf || unanswered) event.preventDefault();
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
    const cell = node.closest("td");
    if (!cell) return;
    const row = cell.closest("tbody").rows[cell.parentNode.sectionRowIndex + by];
    row?.cells[cell.cellIndex]?.querySelector("input")?.focus();
  }

  // A text box's list of suggestions needs an id, and only the browser can make one that is unique on the page.
  function attachSuggestions(node) {
    const suggestions = node.nextElementSibling;
    if (node.list || !suggestions?.matches("datalist")) return;
    suggestions.id = `rs-${Math.random()}`;
    node.setAttribute("list", suggestions.id);
  }

  // A text box that is new to the page takes up what was being typed in it before a reload.
  function restoreDraft(node) {
    if (node.seen || !isText(node)) return;
    node.seen = true;
    const draft = stored("sessionStorage").getItem(draftKey(node));
    if (draft == null) return;
    Object.assign(node, { value: draft, unsaved: true, draft: draftKey(node) });
    if (node.dataset.on !== "submit") handOver(node);
  }

  // Gives a control the kernel's value, unless the user is part-way through changing it.
  function show(node) {
    attachSuggestions(node);
    restoreDraft(node);
    const choiceHasGone = node.matches("select") && node.selectedIndex < 0;
    if (choiceHasGone) node.unsaved = false;
    // Text that is saved at each pause may come back tidied, which must not happen under the cursor.
    const typing = node.dataset.on === "typing" && node === document.activeElement && node.value;
    if (node.unsaved || typing) return;
    if (node.type === "checkbox") node.checked = node.dataset.value === "True";
    else if (node.value !== node.dataset.value) node.value = node.dataset.value;
  }

  function leave(node) {
    if (!["leave", "typing"].includes(node.dataset.on)) return;
    if (node.unsaved) handOver(node);
    else show(node);
  }

  function edit(node) {
    const kind = node.dataset.on;
    if (kind === "slide") return slide(node);
    node.unsaved = true;
    if (isText(node)) keepDraft(node);
    if (kind === "change") handOver(node);
    clearTimeout(node.pause);
    if (kind === "typing") node.pause = setTimeout(handOver, TYPING_PAUSE, node);
  }

  function pressKey(node, event) {
    const takesManyEnters = node.dataset.on === "repeat" || node.matches("textarea");
    if (event.key === "Enter" && event.repeat && !takesManyEnters) return event.preventDefault();
    if (isForInputMethod(event) || !node.matches("input:not([type])")) return;
    if (event.key === "Enter") {
      // In a cell, JupyterLab cancels what Enter would do by itself.
      event.preventDefault();
      if (node.form) node.form.requestSubmit();
      else handOver(node);
    }
    if (node.list) return; // the arrows move among its suggestions
    if (event.key === "ArrowUp") changeRow(node, -1);
    if (event.key === "ArrowDown") changeRow(node, 1);
  }

  on("click", press);
  on("submit", submit);
  on("pointerdown", beginGesture);
  on("focusin", beginGesture);
  on("focusout", leave);
  on("input", edit);
  on("keydown", pressKey);
  on("change", (node) => {
    if (node.dataset.on === "file") upload(node);
  });
  // Or JupyterLab would take the keys for its shortcuts. Some match the focused element itself, so an ancestor will not do.
  el.addEventListener("focusin", ({ target }) => target.setAttribute("data-lm-suppress-shortcuts", "true"));

  return () => el.querySelectorAll("[data-value]").forEach(show);
}
