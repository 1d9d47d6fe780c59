// The box for a step or an event. Its text is the browser's; the kernel is told of it, and draws what it offers.
// Returns what to call after each drawing.
function listenToEntry(el, send) {
  let touching = false;
  const boxOf = (node) => node.closest?.(".rs-entry-box");

  function on(type, handle) {
    el.addEventListener(type, (event) => {
      const box = boxOf(event.target);
      if (box && !el.morphing) handle(event, box.querySelector("input"));
    }, true);
  }

  // One line is on its way at a time, so fast typing never builds up a queue.
  async function sendUntilCaughtUp(input) {
    let sent;
    while (sent !== input.value) {
      sent = input.value;
      await send({ key: input.dataset.key, value: sent });
      await input.taking;
    }
    input.telling = null;
  }

  function tell(input) {
    input.telling ??= sendUntilCaughtUp(input);
  }

  // A keyboard that is composing a word would write it again into any new text. Leaving the box ends the word.
  function endComposing(input) {
    if (!input.composing) return;
    input.blur();
    input.focus();
  }

  function fill(input, text) {
    endComposing(input);
    input.value = text;
    input.scrollLeft = input.scrollWidth;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  // Fills the box in a way that ⌫ can take back.
  function fillByTap(input, text) {
    input.earlier.push(input.value);
    fill(input, text);
  }

  // The first number key replaces the line's last number, and those straight after it add to it.
  function dial(input, key) {
    const line = input.value;
    const pattern = new RegExp(key.closest(".rs-pad").dataset.pattern, "gi");
    const number = [...line.matchAll(pattern)].findLast((match) => match[1]);
    if (!number) return;
    const before = line.slice(0, number.index);
    const after = line.slice(number.index + number[0].length);
    const kept = input.dialled === line ? number[0] : "";
    fillByTap(input, before + kept + key.dataset.digit + after);
    input.dialled = input.value;
  }

  // A refused line comes back, ahead of whatever has been typed since.
  async function bringBack(input, line) {
    if (input.composing) await new Promise((done) => input.addEventListener("compositionend", done, { once: true }));
    fill(input, input.value ? `${line}; ${input.value}` : line);
  }

  // The box empties at once, ready for the next line.
  function take(input, button) {
    const line = input.value;
    if (!line.trim()) return;
    endComposing(input);
    input.value = "";
    input.dialled = "";
    input.taking = send({ key: button.dataset.take, value: line }).then(({ refused }) => {
      if (refused) return bringBack(input, line);
      input.earlier = [];
      input.dispatchEvent(new Event("input", { bubbles: true }));
    });
  }

  function tap(event, input) {
    const button = event.target.closest("button:not([data-key])");
    // A double-click is one click, but two quick taps are two words.
    if (!button || (event.detail > 1 && !touching)) return;
    if (button.matches("[data-take]")) take(input, button);
    else if (button.matches("[data-back]")) fill(input, input.earlier.pop() ?? "");
    else if (button.matches("[data-digit]")) dial(input, button);
    else fillByTap(input, button.dataset.fill);
    if (!touching) input.focus();
  }

  function moveAmongOffers(input, from, by) {
    const stops = [input, ...boxOf(input).querySelectorAll(".rs-offers button")];
    stops[stops.indexOf(from) + by]?.focus();
  }

  const firstOffer = (input) => boxOf(input).querySelector(":scope > .rs-offers [data-fill]");

  async function takeFirstOffer(input) {
    await input.telling;
    firstOffer(input)?.click();
  }

  // Returns what a key does here, or null to leave it to the browser.
  function keyAction({ key, target, shiftKey, isComposing }, input) {
    const box = boxOf(input);
    const onAnOffer = target !== input;
    if (key === "Enter" && onAnOffer) return () => target.click();
    if (key === "Enter") return () => take(input, box.querySelector("[data-take]"));
    if (isComposing) return null;
    if (key === "ArrowDown" || (key === "ArrowRight" && onAnOffer)) return () => moveAmongOffers(input, target, 1);
    if (key === "ArrowUp" || (key === "ArrowLeft" && onAnOffer)) return () => moveAmongOffers(input, target, -1);
    const canComplete = !onAnOffer && box.matches("[data-unfinished]") && firstOffer(input);
    if (key === "Tab" && !shiftKey && canComplete) return () => takeFirstOffer(input);
    return null;
  }

  on("input", (event, input) => tell(input));
  on("compositionstart", (event, input) => { input.composing = true; });
  on("compositionend", (event, input) => { input.composing = false; });
  on("pointerdown", (event) => { touching = event.pointerType === "touch"; });
  on("click", tap);
  // A tap leaves a phone's keyboard as it was, whether that is up or down.
  on("mousedown", (event) => {
    if (event.target.closest("button")) event.preventDefault();
  });
  on("keydown", (event, input) => {
    touching = false;
    const action = keyAction(event, input);
    if (!action || isForInputMethod(event)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat || event.key.startsWith("Arrow")) action();
  });

  // A box that is new to the page takes up its draft, and tells the kernel if that had other text in mind.
  return function startNewBoxes() {
    for (const input of el.querySelectorAll(".rs-entry-box input")) {
      if (input.earlier) continue;
      input.earlier = [];
      input.value = stored("sessionStorage").getItem(draftKey(input)) ?? "";
      if (input.value !== boxOf(input).dataset.line) tell(input);
    }
  };
}
