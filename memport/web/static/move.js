// What the steps of a move share.
"use strict";

const move = (() => {
  const waiting = new Map();
  let isKeeping = false;
  let sent = Promise.resolve();

  /** Post after all that was posted before, so that the server sees changes in their order. */
  function send(address, data) {
    const answer = sent.then(() => app.post(address, data));
    sent = answer.catch(() => {});
    return answer;
  }

  async function flush() {
    const texts = [...waiting];
    waiting.clear();
    isKeeping = true;
    await Promise.allSettled(texts.map(([name, text]) => app.post("/move/typed", { name, text })));
    isKeeping = false;
    if (waiting.size) flush();
  }

  /** Have the server keep what is typed and not sent yet, so that a reload does not lose it. */
  function keep(name, text) {
    waiting.set(name, text);
    if (!isKeeping) flush();
  }

  document.addEventListener("input", ({ target }) => target.dataset.keep && keep(target.dataset.keep, target.value));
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
