// Brings a widget's elements into line with new HTML. Elements are reused, so that nothing loses its focus or its scroll.
const SET_IN_THE_BROWSER = ["open", "list", "data-lm-suppress-shortcuts"]; // attributes that the HTML never has
const keyOf = (node) => node.dataset?.key;

// Whether an old node without a key can stand for a new one.
function alike(old, node) {
  return old.nodeName === node.nodeName && !keyOf(old) && old.classList?.[0] === node.classList?.[0];
}

function copyAttributes(old, node) {
  for (const name of old.getAttributeNames()) {
    if (!node.hasAttribute(name) && !SET_IN_THE_BROWSER.includes(name)) old.removeAttribute(name);
  }
  const beingDragged = old.type === "range" && old.matches(":active");
  for (const { name, value } of node.attributes) {
    // A scale that grew under the pointer would run away from it.
    if (beingDragged && ["min", "max"].includes(name)) continue;
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

// Makes `nodes` the parent's children, moving as few as it can.
function arrange(parent, nodes) {
  const staying = new Set(nodes);
  for (const node of [...parent.childNodes]) {
    if (!staying.has(node)) node.remove();
  }
  nodes.forEach((node, place) => {
    if (parent.childNodes[place] !== node) parent.insertBefore(node, parent.childNodes[place] ?? null);
  });
}

// Makes the children of `root` look like those of `wanted`.
function morph(root, wanted) {
  const keyed = new Map([...root.querySelectorAll("[data-key]")].map((node) => [keyOf(node), node]));
  const focused = document.activeElement;

  // Returns `old`, changed to look like `node`.
  function updated(old, node) {
    if (old.isEqualNode(node)) return old;
    if (node.nodeType !== Node.ELEMENT_NODE) {
      old.data = node.data;
      return old;
    }
    copyAttributes(old, node);
    if (old.matches(".rs-chart")) old.source = node.textContent; // what is inside it is chart.js's
    else updateChildren(old, node);
    return old;
  }

  function updateChildren(parent, model) {
    const spare = [...parent.childNodes];
    const nodes = [...model.childNodes].map((node) => {
      const old = keyOf(node) ? keyed.get(keyOf(node)) : spare.find((each) => alike(each, node));
      if (spare.includes(old)) spare.splice(spare.indexOf(old), 1);
      if (old?.nodeName === node.nodeName) return updated(old, node);
      // A new element may hold controls that are already on the page.
      if (node.querySelector?.("[data-key]")) return updated(node.cloneNode(false), node);
      return node;
    });
    arrange(parent, nodes);
  }

  updateChildren(root, wanted);
  if (focused?.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });
}
