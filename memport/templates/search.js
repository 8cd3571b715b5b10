// Searching and highlighting, for the app and for the exported page.
//
//   const text = memportSearch.fold(memportSearch.wordsOf(card));  // Once for each entry.
//   const query = memportSearch.query(field.value);  // Once for each keystroke.
//   query.matches(text);  // Whether it has every word.
//   memportSearch.highlight(shownCards, query);  // Takes the earlier marks away too.
"use strict";

const memportSearch = (() => {
  // Accents, and the vowel points of Hebrew and Arabic. Other scripts' marks are part of a letter.
  const ACCENTS = /[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u00ad\ufe0f]/g;
  const PLAIN = {
    "‘": "'", "’": "'", "‚": "'", "ʼ": "'", "“": '"', "”": '"', "„": '"', "«": '"', "»": '"',
    "‐": "-", "–": "-", "—": "-", "−": "-",
    "ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ς": "σ",
  };
  const NOT_PLAIN = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");
  const ASCII = /^[\0-\x7f]*$/;
  const WITHOUT_SPACES = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan"]
    .map((script) => `\\p{scx=${script}}`).join("");
  const WORD_LETTER = new RegExp(`^(?![${WITHOUT_SPACES}])[\\p{L}\\p{N}\\p{M}]`, "u");
  const UNSEARCHED = "footer, button, select, textarea, [data-unsearched]";
  const IN_LINE = new Set(["a", "code", "em", "mark", "strong"]);
  const MARKED_AT_ONCE = 80;

  // Returns a text without case, accents or curly quotes.
  function fold(text) {
    if (ASCII.test(text)) return text.toLowerCase();
    return text.normalize("NFKD").toLowerCase().replace(ACCENTS, "").replace(NOT_PLAIN, (one) => PLAIN[one]);
  }

  // Returns where a folded text next has a word that starts with the term, or -1.
  function find(text, term, from) {
    let at = text.indexOf(term.text, from);
    while (at > 0 && term.startsWord && WORD_LETTER.test(text[at - 1])) at = text.indexOf(term.text, at + 1);
    return at;
  }

  function query(typed) {
    const terms = fold(typed).split(/[\s"]+/).filter(Boolean)
      .map((text) => ({ text, startsWord: WORD_LETTER.test(text) }));
    return {
      terms,
      isEmpty: terms.length === 0,
      matches: (folded) => terms.every((term) => find(folded, term, 0) >= 0),
    };
  }

  // Returns the [start, end) of each match in a text that is not folded, in order.
  function spans(text, terms) {
    const folded = fold(text);
    const found = [];
    for (const term of terms) {
      for (let at = find(folded, term, 0); at >= 0; at = find(folded, term, at + term.text.length)) {
        found.push([at, at + term.text.length]);
      }
    }
    found.sort((one, other) => one[0] - other[0]);
    if (!found.length || ASCII.test(text)) return found;
    // Folding changes the length, so each folded character is traced to the letter that it came from.
    const letters = [];
    for (const letter of text.matchAll(/\P{M}\p{M}*|\p{M}+/gu)) {
      const span = [letter.index, letter.index + letter[0].length];
      for (let left = fold(letter[0]).length; left > 0; left--) letters.push(span);
    }
    return found.map(([start, end]) => [letters[start][0], letters[end - 1][1]]);
  }

  // Returns the text of an element without its footer and controls, and with its cells and items apart.
  function wordsOf(element) {
    let words = "";
    for (let node = element.firstChild; node; node = node.nextSibling) {
      if (node.nodeType === Node.TEXT_NODE) words += node.data;
      else if (node.nodeType !== Node.ELEMENT_NODE || node.matches(UNSEARCHED)) continue;
      else words += IN_LINE.has(node.localName) ? wordsOf(node) : ` ${wordsOf(node)} `;
    }
    return words;
  }

  // Hides each element of `all` that is not among `shown`, and touches only those that change.
  function showOnly(shown, all) {
    const visible = new Set(shown);
    for (const element of all) {
      if (element.hidden === visible.has(element)) element.hidden = !element.hidden;
    }
  }

  let marks = [];
  let markInSight = () => {};

  function mark(element, terms) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    for (let node of nodes) {
      const found = spans(node.data, terms);
      if (!found.length || node.parentElement.closest(`mark, ${UNSEARCHED}`)) continue;
      let done = 0;
      for (const [start, end] of found) {
        if (end <= done) continue;
        const match = node.splitText(Math.max(start - done, 0));
        node = match.splitText(end - Math.max(start, done));
        done = end;
        const wrapper = document.createElement("mark");
        match.replaceWith(wrapper);
        wrapper.append(match);
        marks.push(wrapper);
      }
    }
  }

  function unmark() {
    const parents = new Set(marks.map((one) => one.parentNode));
    for (const one of marks) one.replaceWith(...one.childNodes);
    for (const parent of parents) parent?.normalize();
    marks = [];
  }

  // Returns the place of the first element that reaches into the window or lies below it.
  function firstInSight(elements) {
    let [low, high] = [0, elements.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (elements[middle].getBoundingClientRect().bottom < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  // Marks the matches in some elements, which are in the page's order. Of a long list, only the
  // part in sight is marked, so that it does not hold up the next keystroke.
  function highlight(elements, { terms }) {
    unmark();
    const all = terms.length ? [...elements] : [];
    const marked = new Set();
    const markFrom = (first) => {
      for (const element of all.slice(first, first + MARKED_AT_ONCE)) {
        if (!marked.has(element)) mark(element, terms);
        marked.add(element);
      }
    };
    markFrom(0);
    markInSight = () => marked.size < all.length && markFrom(Math.max(firstInSight(all) - 10, 0));
    if (scrollY) requestAnimationFrame(() => markInSight());
  }

  addEventListener("scroll", () => markInSight(), { capture: true, passive: true });

  return { fold, wordsOf, query, showOnly, highlight };
})();
