// The board's cells. Each holds an unseen range input, which the keyboard and screen readers use as it is.
// A cell can be narrower than a finger, so the pointer is followed here and moves that input.
const NARROWEST_NOTCH = 12, TREMOR = 4; // pixels

function slideCell(input, value) {
  const wanted = Math.max(0, Math.min(+input.dataset.limit, Math.round(value)));
  if (wanted === +input.value) return;
  input.value = wanted;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

// The scale is taken once, since the columns may change under a drag.
function dragCell(face, press) {
  const input = face.querySelector("input"), box = face.getBoundingClientRect(), over = new AbortController();
  const roomy = box.width / input.max >= NARROWEST_NOTCH, notch = roomy ? box.width / input.max : NARROWEST_NOTCH;
  // In a roomy cell the value is where the pointer is. In a narrow one, it is how far the pointer has gone.
  const zero = roomy ? box.left : press.clientX - input.value * notch;
  const on = (type, handle) => addEventListener(type, handle, { signal: over.signal });
  let dragging = false;
  input.focus({ preventScroll: true });
  input.gesture = Math.random();
  // Nothing changes on the press itself, which on a phone may be the start of a scroll.
  on("pointermove", ({ clientX, clientY }) => {
    dragging ||= Math.abs(clientX - press.clientX) > Math.max(TREMOR, Math.abs(clientY - press.clientY));
    if (dragging) slideCell(input, (clientX - zero) / notch);
  });
  on("pointerup", ({ clientX }) => {
    slideCell(input, (clientX - zero) / notch);
    over.abort();
  });
  on("pointercancel", () => over.abort());
}

const faceAt = (target) => target.closest?.(".rs-allot .rs-face:has(input)");
addEventListener("pointerdown", (event) => event.button === 0 && faceAt(event.target) && dragCell(faceAt(event.target), event));
// Or the press would take the focus away again, and select text.
addEventListener("mousedown", (event) => faceAt(event.target) && event.preventDefault());
// Within a drag, Actions that were taken from another step go back to it. Each press of a key stands alone.
addEventListener("keydown", ({ target, key, repeat, ctrlKey, metaKey, altKey }) => {
  if (!faceAt(target) || ctrlKey || metaKey || altKey) return;
  if (!repeat) target.gesture = Math.random();
  if (/^\d$/.test(key)) slideCell(target, +key);
}, true);
