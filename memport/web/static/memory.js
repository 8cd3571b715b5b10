// The search over every store. All entries are fetched once, so a keystroke waits for no request.
"use strict";

(() => {
  const AT_ONCE = 20;
  const SNIPPET = 220;
  const MARKUP = /`([^`\n]+)`|(?<![\w*])\*\*(\w[^*\n]*)\*\*|(?<!\w)\[([^[\]\n]+)\]\([^()\s]+\)/g;
  const form = document.getElementById("search");
  if (!form) return;
  const field = form.elements.q;
  const results = document.getElementById("results");
  const list = results.querySelector("ul");
  const more = results.querySelector("button");
  const status = document.getElementById("found");
  const template = document.getElementById("result").content.firstElementChild;
  let entries, query, matches, pause;

  async function load() {
    const shelves = await (await fetch(form.dataset.entries)).json();
    entries = shelves.flatMap((shelf) => shelf.entries.map(([key, kind, title, text, captions]) => ({
      key, kind, title, text, captions, shelf,
      folded: memportSearch.fold(`${title} ${text} ${captions}`),
    })));
  }

  /** Return the part of an entry that shows why it was found, without its commonest markup. */
  function snippet({ text: markdown, captions }) {
    const text = markdown.replace(MARKUP, "$1$2$3");
    const firstMatch = (words) => {
      const folded = memportSearch.fold(words);
      return Math.min(...query.terms.map((term) => folded.indexOf(term.text)).filter((at) => at >= 0));
    };
    const isInCaptions = firstMatch(text) === Infinity && firstMatch(captions) < Infinity;
    const words = (isInCaptions ? `${captions}: ${text}` : text).replace(/\s+/g, " ");
    const at = firstMatch(words);
    const start = at > SNIPPET * 0.6 && at < Infinity ? words.lastIndexOf(" ", at - 40) + 1 || at - 40 : 0;
    const end = start + SNIPPET;
    return (start ? "… " : "") + words.slice(start, end) + (end < words.length ? "…" : "");
  }

  function row(entry) {
    const item = template.cloneNode(true);
    item.querySelector("a").href = form.dataset.entry + entry.key;
    item.querySelector("strong").textContent = entry.title;
    item.querySelector(".snippet").textContent = snippet(entry);
    item.querySelectorAll(`.kind:not(.kind-${entry.kind})`).forEach((other) => other.remove());
    item.querySelector(".where").textContent = `${entry.shelf.product} · ${entry.shelf.project ?? "Everywhere"}`;
    return item;
  }

  function showMore() {
    const shown = list.children.length;
    list.append(...matches.slice(shown, shown + AT_ONCE).map(row));
    more.hidden = list.children.length === matches.length;
    memportSearch.highlight(list.children, query);
    return list.children[shown];
  }

  function summary() {
    if (!entries) return "Searching…";
    if (!matches.length) return "No entry has these words.";
    return matches.length === 1 ? "1 entry" : `${matches.length.toLocaleString("en")} entries`;
  }

  function search() {
    query = memportSearch.query(field.value);
    matches = query.isEmpty || !entries ? [] : entries.filter((entry) => query.matches(entry.folded));
    document.getElementById("projects").hidden = !query.isEmpty;
    results.hidden = !matches.length;
    status.textContent = query.isEmpty ? "" : summary();
    list.replaceChildren();
    showMore();
  }

  /** The address keeps the words, so that Back and Reload come to the same results. */
  function remember() {
    history.replaceState(null, "", field.value ? `?${new URLSearchParams({ q: field.value })}` : location.pathname);
  }

  field.addEventListener("input", () => {
    search();
    clearTimeout(pause);
    pause = setTimeout(remember, 300);
  });
  list.addEventListener("click", remember);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    list.querySelector("a")?.focus();
  });
  more.addEventListener("click", () => showMore().querySelector("a").focus());

  field.value ||= new URLSearchParams(location.search).get("q") ?? "";
  search();
  load().then(search, () => app.tell("The search could not read your memory. Reload the page."));
})();
