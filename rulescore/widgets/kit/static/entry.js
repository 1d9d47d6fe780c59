// The box for a step or an event. Its text is the browser's; the kernel is told of it, and draws what it offers.
function listenToEntry(el, send) {
  let touching = false;
  const boxOf = (node) => node.closest?.(".rs-entry-box");
  const on = (type, handle) => el.addEventListener(type, (event) => {
    const box = boxOf(event.target);
    if (box && !el.morphing) handle(event, box, box.querySelector("input"));
  }, true);

  // One line is on its way at a time, so fast typing never builds up a queue.
  function tell(input) {
    return input.telling ??= (async () => {
      let sent;
      while (sent !== input.value) {
        sent = input.value;
        await send({ key: input.dataset.key, value: sent });
        await input.taking;
      }
      input.telling = null;
    })();
  }

  function fill(input, text) {
    input.value = text;
    input.scrollLeft = input.scrollWidth;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function complete(input, chip) {
    input.earlier.push(input.value);
    fill(input, chip.dataset.fill);
  }

  // The first key replaces the line's last number, and those straight after it add to it.
  function dial(input, key) {
    const typing = input.dialled === input.value;
    input.earlier.push(input.value);
    fill(input, input.value.replace(/[\d.]+(?=\D*$)/, (number) => typing ? number + key : key));
    input.dialled = input.value;
  }

  // The box empties at once, ready for the next line. One that is refused comes back, ahead of what has followed it.
  function take(input, button) {
    const text = input.value;
    if (!text.trim()) return;
    input.value = input.dialled = "";
    input.taking = send({ key: button.dataset.take, value: text }).then(({ refused }) => {
      if (!refused) input.earlier = [];
      fill(input, [refused && text, input.value].filter(Boolean).join("; "));
    });
  }

  on("input", (event, box, input) => tell(input));
  on("pointerdown", (event) => { touching = event.pointerType === "touch"; });
  // A tap leaves the keyboard as it was, whether that is up or down.
  on("mousedown", (event) => event.target.closest("button") && event.preventDefault());
  on("click", (event, box, input) => {
    const button = event.target.closest("button:not([data-key])");
    // A double-click is one click, but two quick taps are two words.
    if (!button || (event.detail > 1 && !touching)) return;
    if (button.matches("[data-take]")) take(input, button);
    else if (button.matches("[data-back]")) fill(input, input.earlier.pop() ?? "");
    else if (button.matches("[data-digit]")) dial(input, button.dataset.digit);
    else complete(input, button);
    if (!touching) input.focus();
  });
  on("keydown", async (event, box, input) => {
    const { key, target } = event, stops = [input, ...box.querySelectorAll(".rs-offers button")];
    const by = { ArrowDown: 1, ArrowUp: -1, ...(target !== input && { ArrowRight: 1, ArrowLeft: -1 }) }[key];
    const completes = key === "Tab" && !event.shiftKey && target === input && box.matches("[data-unfinished]:has(> .rs-offers [data-fill])");
    touching = false;
    if (event.isComposing || !(by || completes || key === "Enter")) return;
    event.preventDefault();
    event.stopPropagation();
    if (by) stops[stops.indexOf(target) + by]?.focus();
    else if (event.repeat) return;
    else if (completes) {
      await input.telling;
      box.querySelector(":scope > .rs-offers [data-fill]")?.click();
    } else if (target === input) take(input, box.querySelector("[data-take]"));
    else target.click();
  });

  // A box that is new to the page takes up its draft, and tells the kernel if that had other text in mind.
  return () => el.querySelectorAll(".rs-entry-box input").forEach((input) => {
    if (input.earlier) return;
    input.earlier = [];
    input.value = stored("sessionStorage").getItem(draftKey(input)) ?? "";
    if (input.value !== boxOf(input).dataset.line) tell(input);
  });
}
