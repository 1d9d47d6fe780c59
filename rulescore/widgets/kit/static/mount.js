// The only script that each widget carries. The rest is sent once (see assets.py), and may arrive after this.

// Returns what has been shared under that name, or a promise of it.
function shared(name) {
  return window[name] ?? new Promise((done) => addEventListener(name, () => done(window[name]), { once: true }));
}

// anywidget gives a widget two seconds to start, which a phone can miss, and then fails on every message to it.
// If that has happened, messages go straight to its base class, and the kernel is asked for what was missed.
function hearIfLate(model) {
  const emptyMessage = { content: { data: {} } };
  model._handle_comm_msg(emptyMessage).catch(() => {
    const base = Object.getPrototypeOf(Object.getPrototypeOf(model));
    model.comm?.on_msg(base._handle_comm_msg.bind(model));
    model.comm?.send({ method: "request_state" }, model.callbacks());
  });
}

function initialize({ model }) {
  // Only a change event hands over the model behind anywidget's proxy.
  model.on("change:started", hearIfLate);
  model.set("started", true);
}

// Loads the widgets that carry our scripts. Some front ends make a widget only when it is asked for.
function carriers(model) {
  const ids = model.get("carriers").map((name) => name.replace("IPY_MODEL_", ""));
  return Promise.all(ids.map((id) => model.widget_manager.get_model(id)));
}

async function render({ model, el }) {
  model.on("change:carriers", () => carriers(model));
  const [code] = await carriers(model);
  const renderView = await shared("rulescoreRender");
  return renderView({ model, el, running: Boolean(code.comm) }, shared);
}

export default { initialize, render };
