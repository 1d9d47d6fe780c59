// A file past the limit is never sent: so large a message would drop the connection.
function render({ model, el }) {
  el.innerHTML = "<button class='rs-button'></button><input type='file' hidden>";
  const [button, input] = el.children;
  button.textContent = model.get("description");
  input.accept = model.get("accept");
  button.onclick = () => input.click();
  input.onchange = async () => {
    const [file] = input.files;
    if (!file) return;
    const buffers = file.size <= model.get("limit") ? [await file.arrayBuffer()] : [];
    model.send({ name: file.name, size: file.size }, undefined, buffers);
    input.value = "";
  };
}
export default { render };
