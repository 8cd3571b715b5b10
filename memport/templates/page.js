// The filters of the exported page.

const form = document.querySelector("form");
const fields = [...form.querySelectorAll("[name]")];
const [shownLine, undatedChoice, clearButton, nothingLine] =
  ["shown", "undated", "clear", "nothing"].map((id) => document.getElementById(id));
const everything = shownLine.textContent;
const hideable = document.querySelectorAll("section, .group, .batch, .entry");
let cards;

// Each entry, with the parts of the page that it stands in and the words that it is found by.
function readCards() {
  const wordsOf = (elements) => memportSearch.fold(elements.map(memportSearch.wordsOf).join(" "));
  return [...document.querySelectorAll(".group")].flatMap((group) => {
    const parts = [group.closest(".project"), group.parentNode, group];
    const headings = parts.map((part) => part.firstElementChild).filter((first) => first.matches("h2, h3, p"));
    const above = wordsOf(headings);
    return [...group.querySelectorAll(".entry")].map((element) => ({
      element, parts, headings, ...parts[0].dataset, ...element.dataset,
      words: `${above} ${wordsOf([element])}`,
    }));
  });
}

function filter() {
  cards ??= readCards();
  const chosen = Object.fromEntries(new FormData(form));
  const { since, until } = chosen;
  const query = memportSearch.query(chosen.words);
  const found = cards.filter((card) =>
    ["project", "kind", "origin"].every((name) => !chosen[name] || card[name] === chosen[name]) &&
    query.matches(card.words));
  // An entry may know only its month, and is then in any range that touches the month.
  const isInRange = (saved) => (!since || saved >= since.slice(0, saved.length)) && (!until || saved <= until);
  const shown = since || until ? found.filter(({ saved }) => (saved ? isInRange(saved) : chosen.undated)) : found;
  const undated = since || until ? found.filter(({ saved }) => !saved).length : 0;

  memportSearch.showOnly(shown.flatMap((card) => [card.element, card.element.parentNode, ...card.parts]), hideable);
  memportSearch.highlight(new Set(shown.flatMap((card) => [...card.headings, card.element])), query);

  const count = shown.length.toLocaleString("en");
  shownLine.textContent = shown.length === cards.length ? everything : `${count} of ${everything}`;
  undatedChoice.lastElementChild.textContent = `Also show ${undated.toLocaleString("en")} with no date`;
  undatedChoice.hidden = !undated;
  clearButton.hidden = !Object.values(chosen).some(Boolean);
  nothingLine.hidden = shown.length > 0;
}

// Each step of the browser's history keeps its filters, so that Back brings them and their list.
function remember() {
  history.replaceState(Object.fromEntries(new FormData(form)), "");
}

function restore(chosen) {
  for (const field of fields) {
    if (field.type === "checkbox") field.checked = Boolean(chosen[field.name]);
    else field.value = chosen[field.name] ?? "";
  }
  filter();
}

function arrive() {
  if (history.state) return restore(history.state);
  // A link may lead to an entry that the filters hide.
  const target = document.getElementById(location.hash.slice(1));
  if (target?.hidden) {
    restore({});
    target.scrollIntoView();
  }
  remember();
}

form.addEventListener("input", () => {
  filter();
  scrollTo(0, Math.min(scrollY, document.querySelector("h1").offsetHeight));
  remember();
});
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("focusin", () => (cards ??= readCards()));
clearButton.addEventListener("click", () => {
  restore({});
  remember();
  fields[0].focus();
});
addEventListener("pageshow", arrive);
addEventListener("popstate", arrive);
addEventListener("hashchange", arrive);
