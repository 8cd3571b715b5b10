// The review. All entries are searched in memory, and only the first of those that match are drawn.
"use strict";

(async () => {
  const DRAWN_AT_ONCE = 25;
  const MONTH = new Intl.DateTimeFormat("en-GB", { month: "short", year: "numeric", timeZone: "UTC" });
  const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
  const byId = (id) => document.getElementById(id);
  const copyOf = (id) => byId(id).content.firstElementChild.cloneNode(true);
  const number = new Intl.NumberFormat("en").format;
  const entries = (value) => `${number(value)} ${value === 1 ? "entry" : "entries"}`;
  const headings = new Map([...byId("group-headings").content.children].map((one) => [one.dataset.group, one]));
  const kindName = (kind) => headings.get(kind).textContent;

  const otherTabs = new BroadcastChannel("review");

  let items = []; // They are in the order in which they are shown.
  let matching = [];
  let drawn = 0;
  let query;
  let editing = null; // This has the id of the item that is being corrected, and its fields.

  // The server

  async function load() {
    items = arrange((await move.send("/move/review/items", {})).clusters);
  }

  /** Send a change. Another tab with this review must not go on showing what will no longer move. */
  async function change(action, data) {
    const answer = await move.send(`/move/review/${action}`, data);
    otherTabs.postMessage(action);
    return answer;
  }

  // The list

  function groupOf(cluster) {
    if (cluster[0].skipped !== null) return "skipped";
    if (cluster.some((item) => item.sensitive)) return "sensitive";
    return cluster.length > 1 ? "repeated" : cluster[0].kind;
  }

  function index(item) {
    item.folded = memportSearch.fold([item.text, item.heading, ...Object.values(item.captions)].join("\n"));
  }

  function arrange(clusters) {
    const groups = new Map([...headings.keys()].map((name) => [name, []]));
    for (const cluster of clusters) {
      const group = groupOf(cluster);
      cluster.forEach((item, position) => {
        Object.assign(item, { group, isRepeated: cluster.length > 1, repeatsAbove: position > 0 });
        index(item);
        groups.get(group).push(item);
      });
    }
    return [...groups.values()].flat();
  }

  function passes(item, filter) {
    if (filter === "all") return true;
    if (filter === "repeated") return item.isRepeated;
    return item.group === filter || (item.kind === filter && item.group !== "skipped");
  }

  const chosenFilter = () => byId("filters").querySelector(":checked").value;

  function search() {
    const filter = chosenFilter();
    query = memportSearch.query(byId("search").value);
    matching = items.filter((item) => passes(item, filter) && query.matches(item.folded));
    const skipped = matching.filter((item) => item.group === "skipped").length;
    const lines = `${number(skipped)} skipped ${skipped === 1 ? "line" : "lines"}`;
    const found = entries(matching.length - skipped);
    byId("shown").textContent = !skipped ? found : skipped === matching.length ? lines : `${found}, ${lines}`;
    const which = matching.length === items.length ? "all" : "these";
    Object.assign(byId("tick-all"), { textContent: `Tick ${which}`, hidden: !matching.length });
    Object.assign(byId("untick-all"), { textContent: `Untick ${which}`, hidden: !matching.length });
    byId("no-match").hidden = matching.length > 0;
    byId("groups").replaceChildren();
    drawn = 0;
    drawMore();
  }

  function drawMore() {
    for (const item of matching.slice(drawn, drawn + DRAWN_AT_ONCE)) {
      if (item.group !== matching[drawn - 1]?.group) {
        const section = element("section");
        section.append(headings.get(item.group).cloneNode(true), element("ul", "card flush list"));
        byId("groups").append(section);
      }
      byId("groups").lastChild.lastChild.append(row(item));
      drawn++;
    }
    byId("more").hidden = drawn === matching.length;
    memportSearch.highlight(byId("groups").querySelectorAll(".wording"), query);
  }

  function count() {
    const real = items.filter((item) => item.ticked || item.group !== "skipped");
    byId("ticked").textContent = `${number(real.filter((item) => item.ticked).length)} of ${number(real.length)} ticked`;
    for (const input of byId("filters").elements) {
      const amount = items.filter((item) => passes(item, input.value)).length;
      input.parentElement.hidden = !amount && !input.checked;
      if (input.value !== "all") input.nextElementSibling.textContent = number(amount);
    }
  }

  // One row

  function element(tag, className = "", text = "") {
    return Object.assign(document.createElement(tag), { className, textContent: text });
  }

  function row(item) {
    const li = copyOf("item");
    const start = item.text.slice(0, 80);
    li.item = item;
    li.classList.toggle("repeat", item.repeatsAbove);
    Object.assign(li.querySelector("input"), { checked: item.ticked, ariaLabel: `Move: ${start}` });
    li.querySelector("[data-edit]").ariaLabel = `Edit: ${start}`;
    li.querySelector(".wording").append(...wording(item));
    li.querySelector("footer").append(...details(item));
    if (editing?.id === item.id) showEditor(li);
    return li;
  }

  function wording({ heading, captions, html }) {
    const { title, ...others } = captions;
    const text = element("div", "text");
    text.innerHTML = html; // The server has escaped it.
    const parts = [
      heading && element("p", "entry-caption heading", heading),
      title && element("p", "entry-title", title),
      ...[...new Set(Object.values(others))].map((caption) => element("p", "entry-caption", caption)),
      text,
    ].filter(Boolean);
    for (const part of parts) part.dir = "auto";
    return parts;
  }

  function details(item) {
    const capital = (text) => text[0].toUpperCase() + text.slice(1);
    const date = new Date(item.saved ?? NaN);
    const showsKind = item.kind !== item.group && (item.group !== "skipped" || item.corrected);
    return [
      item.sensitive && element("span", "badge warn", capital(item.sensitive)),
      item.hasSecret && element("span", "badge", "Secret hidden"),
      item.corrected && element("span", "badge good", "Corrected"),
      showsKind && element("span", "", kindName(item.kind)),
      !isNaN(date) && element("span", "", (item.saved.length > 7 ? DAY : MONTH).format(date)),
      item.skipped && element("span", "", capital(item.skipped)),
    ].filter(Boolean);
  }

  const rows = () => [...byId("groups").querySelectorAll(".item")];

  function redraw(item) {
    const fresh = row(item);
    rows().find((one) => one.item === item)?.replaceWith(fresh);
    return fresh;
  }

  async function tick(chosen, ticked) {
    const changed = chosen.filter((item) => item.ticked !== ticked);
    const show = (value) => {
      for (const item of changed) item.ticked = value;
      for (const li of rows()) li.querySelector("input").checked = li.item.ticked;
      count();
    };
    show(ticked);
    await change("tick", { ids: changed.map((item) => item.id), ticked }).catch((error) => {
      show(!ticked);
      app.tell(error.message);
    });
  }

  // Correcting

  const fieldsOf = (item) => ({ ...item.captions, text: item.text, kind: item.kind });

  function showEditor(li) {
    const form = copyOf("editor");
    for (const field of [...form.querySelectorAll("[name]")]) {
      if (field.name in editing.fields) field.value = editing.fields[field.name];
      else field.closest(".field").remove();
    }
    form.elements.text.rows = Math.min(16, 2 + editing.fields.text.split("\n").length);
    form.querySelector("[data-revert]").hidden = !li.item.corrected;
    li.replaceChildren(li.firstElementChild, form);
  }

  function setEditing(value) {
    editing = value;
    remember();
  }

  /** Save the open correction, if there is one. Return whether it is closed now. */
  async function save() {
    const item = editing && items.find((one) => one.id === editing.id);
    if (!item) return true;
    const { kind, ...wording } = editing.fields;
    return finish(item, change("correct", { id: item.id, wording, kind }));
  }

  async function finish(item, answer) {
    try {
      Object.assign(item, await answer);
    } catch (error) {
      const message = byId("groups").querySelector(".editor .message");
      if (message) Object.assign(message, { hidden: false, textContent: error.message }).scrollIntoView({ block: "nearest" });
      else app.tell(error.message);
      return false;
    }
    setEditing(null);
    index(item);
    count();
    redraw(item).querySelector("[data-edit]").focus();
    return true;
  }

  async function edit(item) {
    if (!(await save())) return;
    setEditing({ id: item.id, fields: fieldsOf(item) });
    redraw(item).querySelector("textarea").focus();
  }

  // What a reload brings back

  function remember() {
    move.keep("review", JSON.stringify({ words: byId("search").value, filter: chosenFilter(), editing }));
  }

  function recall() {
    const kept = JSON.parse(byId("review").dataset.typed || "{}");
    editing = items.some((item) => item.id === kept.editing?.id) ? kept.editing : null;
    // Someone who comes from another step must see everything, and not an earlier search.
    if (performance.getEntriesByType("navigation")[0]?.type === "navigate") return;
    byId("search").value ||= kept.words ?? "";
    for (const input of byId("filters").elements) input.checked = input.value === (kept.filter ?? "all");
  }

  // Events

  function listen() {
    const groups = byId("groups");
    const itemAt = (event) => event.target.closest(".item")?.item;
    document.querySelector(".finder").addEventListener("input", () => {
      search();
      remember();
    });
    otherTabs.addEventListener("message", async () => {
      await load();
      count();
      search();
    });
    // Skipped lines are talk, so they are ticked all at once only where nothing else is shown.
    const tickable = () => matching.filter((item) => item.group !== "skipped" || chosenFilter() === "skipped");
    byId("tick-all").addEventListener("click", () => tick(tickable(), true));
    byId("untick-all").addEventListener("click", () => tick(matching, false));
    byId("more").addEventListener("click", () => {
      const first = drawn;
      drawMore();
      rows()[first]?.querySelector("input").focus();
    });
    new IntersectionObserver(([seen]) => seen.isIntersecting && drawMore(), { rootMargin: "600px" }).observe(byId("more"));
    groups.addEventListener("input", (event) => {
      if (event.target.type === "checkbox") return tick([itemAt(event)], event.target.checked);
      setEditing({ id: itemAt(event).id, fields: Object.fromEntries(new FormData(event.target.form)) });
    });
    groups.addEventListener("click", (event) => {
      const [item, { dataset }] = [itemAt(event), event.target];
      if ("edit" in dataset) edit(item);
      else if ("cancel" in dataset) finish(item, {});
      else if ("revert" in dataset) finish(item, change("revert", { id: item.id }));
    });
    groups.addEventListener("submit", (event) => {
      event.preventDefault();
      save();
    });
    groups.addEventListener("keydown", (event) => {
      if (!event.target.closest(".editor") || event.isComposing) return;
      if (event.key === "Escape") finish(itemAt(event), {});
      else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) save();
    });
    // No later step may start before the server has every tick and correction.
    for (const link of document.querySelectorAll(".steps a, .sticky a")) {
      link.addEventListener("click", async (event) => {
        event.preventDefault();
        if (await save()) move.settled().then(() => location.assign(link.href));
      });
    }
  }

  try {
    await load();
  } catch (error) {
    return app.tell(error.message);
  }
  recall();
  count();
  search();
  listen();
  byId("groups").querySelector("textarea")?.focus();
  byId("review").ariaBusy = "false";
})();
