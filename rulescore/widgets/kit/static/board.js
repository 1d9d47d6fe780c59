// Sliding the board's cells. Each holds an unseen range input, which the keyboard and screen readers use as it is.
// A cell can be narrower than a finger, so the pointer is followed here and moves that input.
const NARROWEST_NOTCH = 12; // pixels for one Action
const MOUSE_TREMOR = 4; // pixels that a press may wander without being a drag
const FINGER_TREMOR = 12;
const OFF_THE_ROW = 40; // pixels up or down

function slideCell(input, value) {
  const wanted = Math.max(0, Math.min(Number(input.dataset.limit), Math.round(value)));
  if (wanted === input.valueAsNumber) return;
  input.value = wanted;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

// Returns a function from the pointer's x to the cell's value. It is made once, as the columns may change under a drag.
function cellScale(face, input, press) {
  const box = face.getBoundingClientRect();
  const notch = box.width / input.max;
  if (notch >= NARROWEST_NOTCH) return (x) => (x - box.left) / notch;
  // In a narrow cell, what counts is how far the pointer has gone.
  const start = input.valueAsNumber;
  return (x) => start + (x - press.clientX) / NARROWEST_NOTCH;
}

// Follows one press. A mouse may click or drag. A finger changes the cell only by dragging sideways, alone.
function dragCell(face, press) {
  const input = face.querySelector("input");
  const valueAt = cellScale(face, input, press);
  const byFinger = press.pointerType !== "mouse";
  const tremor = byFinger ? FINGER_TREMOR : MOUSE_TREMOR;
  const following = new AbortController();
  const on = (type, handle) => addEventListener(type, handle, { signal: following.signal, capture: true });
  let dragging = false;

  function cancel() {
    following.abort();
    if (!dragging) return;
    input.gesture.cancelled = true;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function move({ clientX, clientY }) {
    const across = Math.abs(clientX - press.clientX);
    const down = Math.abs(clientY - press.clientY);
    if (byFinger && down > Math.max(across, OFF_THE_ROW)) return cancel();
    if (across > Math.max(tremor, 2 * down)) dragging = true;
    if (dragging) slideCell(input, valueAt(clientX));
  }

  function release({ clientX }) {
    following.abort();
    if (dragging || !byFinger) slideCell(input, valueAt(clientX));
  }

  input.focus({ preventScroll: true });
  beginGesture(input);
  on("pointermove", move);
  on("pointerup", release);
  on("pointercancel", cancel); // the browser has begun to scroll or zoom
  on("pointerdown", cancel); // a second finger
}

const faceAt = (target) => target.closest?.(".rs-allot .rs-face:has(input)");

addEventListener("pointerdown", (event) => {
  const face = faceAt(event.target);
  if (face && event.isPrimary && event.button === 0) dragCell(face, event);
});

// A mouse's press would take the focus away again, and select text.
addEventListener("mousedown", (event) => {
  if (faceAt(event.target)) event.preventDefault();
});

// A digit sets the cell. Each press of a key is a gesture of its own.
addEventListener("keydown", ({ target, key, repeat, ctrlKey, metaKey, altKey }) => {
  if (!faceAt(target) || ctrlKey || metaKey || altKey) return;
  if (!repeat) beginGesture(target);
  if (/^\d$/.test(key)) slideCell(target, Number(key));
}, true);
