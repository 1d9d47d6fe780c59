// A line to type and hand over. Only Enter or its button does that: leaving the box does not.
function render({ model, el }) {
  el.innerHTML = "<form class='rs-entry'><label><span></span><input type='text' autocomplete='off'></label>" +
    "<button class='rs-button'></button><datalist></datalist></form>";
  const form = el.firstChild, [label, button, list] = form.children, [caption, input] = label.children;
  caption.textContent = model.get("description");
  button.textContent = model.get("button");
  input.placeholder = model.get("placeholder");
  input.setAttribute("list", list.id = `rs-${crypto.getRandomValues(new Uint32Array(1))}`);
  const offer = () => list.replaceChildren(...model.get("options").map(([shown]) => new Option("", shown)));
  input.oninput = () => {
    const picked = model.get("options").find(([shown]) => shown === input.value);
    if (picked) input.value = picked[1];
  };
  // In a cell, JupyterLab cancels what Enter would do by itself.
  input.onkeydown = (press) => {
    if (press.key !== "Enter" || press.isComposing) return;
    press.preventDefault();
    form.requestSubmit();
  };
  form.onsubmit = (submit) => {
    submit.preventDefault();
    if (input.value.trim()) model.send({ text: input.value });
    input.value = "";
    input.focus();
  };
  model.on("msg:custom", ({ refused }) => { input.value = refused ? input.value || refused : ""; });
  model.on("change:options", offer);
  offer();
}
export default { render };
