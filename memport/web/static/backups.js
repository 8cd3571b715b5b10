// Ticking the entries of a backup, and searching them.
"use strict";

(() => {
  const form = document.getElementById("choices");
  if (!form) return;
  const [every, ticked, button, field, nothing] =
    ["every", "ticked", "give-back", "words", "nothing"].map((id) => document.getElementById(id));
  const choices = [...form.querySelectorAll(".choice")].map((row) => ({ row, box: row.firstElementChild }));
  let shown = choices;

  function count() {
    const all = choices.filter(({ box }) => box.checked).length;
    const inSight = shown.filter(({ box }) => box.checked).length;
    const hidden = all > inSight ? `, ${(all - inSight).toLocaleString("en")} hidden by the search` : "";
    ticked.textContent = all ? `${all.toLocaleString("en")} ticked${hidden}` : "";
    every.checked = inSight > 0 && inSight === shown.length;
    every.indeterminate = inSight > 0 && !every.checked;
    button.disabled = !all;
  }

  function search() {
    const query = memportSearch.query(field.value);
    shown = choices.filter((one) => query.matches((one.words ??= memportSearch.fold(memportSearch.wordsOf(one.row)))));
    memportSearch.showOnly(shown.flatMap(({ row }) => [row, row.parentNode]), form.querySelectorAll(".batch, .choice"));
    memportSearch.highlight(shown.map(({ row }) => row), query);
    nothing.hidden = shown.length > 0;
    count();
  }

  form.addEventListener("change", (event) => {
    if (event.target === every) for (const { box } of shown) box.checked = every.checked;
    history.replaceState(choices.map(({ box }) => box.checked), "");
    count();
  });
  // A click anywhere on an entry ticks it, unless it follows a link or selects some text.
  form.addEventListener("click", (event) => {
    if (event.target.closest("a[href^='#']") && field?.value) {
      field.value = "";
      search();
    }
    if (event.target.closest("a, input") || !getSelection().isCollapsed) return;
    event.target.closest(".choice")?.firstElementChild.click();
  });
  field?.addEventListener("input", search);
  // The ticks are kept with the page's place in the history, for Back and for a reload.
  history.state?.forEach((checked, position) => choices[position] && (choices[position].box.checked = checked));
  count();
})();
