// What the steps of a move share.
"use strict";

const move = (() => {
  const PAUSE_MS = 250;
  const waiting = new Map();
  let timer;
  let sent = Promise.resolve();

  /** Post after all that was posted before, so that the server sees changes in their order. */
  function send(address, data) {
    const answer = sent.then(() => app.post(address, data));
    sent = answer.catch(() => {});
    return answer;
  }

  function flush() {
    clearTimeout(timer);
    for (const [name, text] of waiting) app.post("/move/typed", { name, text }).catch(() => {});
    waiting.clear();
  }

  /** Have the server keep what is typed and not sent yet, so that a reload does not lose it. */
  function keep(name, text) {
    waiting.set(name, text);
    clearTimeout(timer);
    timer = setTimeout(flush, PAUSE_MS);
  }

  document.addEventListener("input", ({ target, inputType }) => {
    if (!target.dataset.keep) return;
    keep(target.dataset.keep, target.value);
    if (inputType === "insertFromPaste") flush();
  });
  document.addEventListener("submit", (event) => {
    const question = event.target.dataset.ask;
    if (question && !confirm(question)) event.preventDefault();
    else if (event.target.querySelector("[data-keep]")) waiting.clear();
  }, { capture: true });
  // Once a paste is copied, going on is the thing to do.
  document.addEventListener("click", ({ target }) => {
    const next = target.closest("[data-copy]") && document.querySelector(".next");
    next?.classList.add("primary");
    if (next) target.classList.remove("primary");
  });
  document.querySelector("[data-tick-all]")?.addEventListener("click", ({ target }) => {
    for (const box of target.form.querySelectorAll("[type=checkbox]")) box.checked = true;
  });
  addEventListener("beforeunload", flush);
  addEventListener("pagehide", flush);
  return { send, keep, settled: () => sent };
})();
