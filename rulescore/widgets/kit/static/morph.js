// Brings a widget's elements into line with new HTML. Elements are reused, so that nothing loses its focus or its scroll.
const SET_IN_THE_BROWSER = ["open", "list", "data-lm-suppress-shortcuts"]; // attributes
const keyOf = (node) => node.dataset?.key;

function morph(root, wanted) {
  const keyed = new Map([...root.querySelectorAll("[data-key]")].map((node) => [keyOf(node), node]));
  const focused = document.activeElement;

  function alike(old, node) {
    return old.nodeName === node.nodeName && !keyOf(old) && old.classList?.[0] === node.classList?.[0];
  }

  function update(old, node) {
    if (node.nodeType !== Node.ELEMENT_NODE) {
      if (old.data !== node.data) old.data = node.data;
      return;
    }
    // A scale that grew under the pointer would run away from it.
    const held = old.type === "range" && old.matches(":active");
    for (const name of old.getAttributeNames()) {
      if (!node.hasAttribute(name) && !SET_IN_THE_BROWSER.includes(name)) old.removeAttribute(name);
    }
    for (const { name, value } of node.attributes) {
      if (old.getAttribute(name) !== value && !(held && ["min", "max"].includes(name))) old.setAttribute(name, value);
    }
    if (old.matches(".rs-chart")) old.source = node.textContent;
    else children(old, node);
  }

  function children(parent, model) {
    const spare = [...parent.childNodes], nodes = [];
    for (const node of [...model.childNodes]) {
      const old = keyOf(node) ? keyed.get(keyOf(node)) : spare.find((each) => alike(each, node));
      if (spare.includes(old)) spare.splice(spare.indexOf(old), 1);
      const reused = old?.nodeName === node.nodeName;
      if (!reused && !node.querySelector?.("[data-key]")) {
        nodes.push(node);
        continue;
      }
      const kept = reused ? old : node.cloneNode(false);
      if (!kept.isEqualNode(node)) update(kept, node);
      nodes.push(kept);
    }
    const staying = new Set(nodes);
    for (const node of [...parent.childNodes]) if (!staying.has(node)) node.remove();
    nodes.forEach((node, place) => {
      if (parent.childNodes[place] !== node) parent.insertBefore(node, parent.childNodes[place] ?? null);
    });
  }

  children(root, wanted);
  if (focused?.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });
}
