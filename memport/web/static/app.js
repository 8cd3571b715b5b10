// What every page of the app does. A part's own script may use `app.post` and `app.tell`.
"use strict";

const app = (() => {
  const STOPPED = "memport is no longer running. Start it again to go on.";

  /** Show a message at the top of the page, in place of any earlier one. */
  function tell(text, tone = "danger") {
    const message = document.createElement("p");
    message.className = `message ${tone}`;
    message.textContent = text;
    document.getElementById("messages").replaceChildren(message);
    message.scrollIntoView({ block: "nearest" });
  }

  /** Send JSON to a path of the app, and return the answer. A failure throws an error with a message for the user. */
  async function post(address, data) {
    const body = JSON.stringify(data);
    const response = await fetch(document.body.dataset.root + address, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body,
      keepalive: body.length < 16000, // A small change is sent even if the page is being left.
    }).catch(() => null);
    const answer = await response?.json().catch(() => null);
    if (!answer || !response.ok) throw new Error(answer?.error ?? STOPPED);
    return answer;
  }

  async function copy(button) {
    const source = document.getElementById(button.dataset.copy);
    button.dataset.label ??= button.textContent;
    try {
      await navigator.clipboard.writeText(source.value ?? source.textContent);
    } catch {
      source.select ? source.select() : getSelection().selectAllChildren(source);
      return tell("The browser did not let memport copy. The text is selected, so copy it yourself.", "warn");
    }
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = button.dataset.label), 2000);
  }

  function upload(input) {
    const files = [...input.files];
    const bytes = files.reduce((sum, file) => sum + file.size, 0);
    if (files.length > input.dataset.mostFiles) {
      tell(`That is more than ${input.dataset.mostFiles} files at once. Put them in one zip.`);
    } else if (bytes > input.dataset.mostBytes) {
      tell(`That is more than ${input.dataset.mostBytes / 2 ** 30} GiB at once.`);
    } else if (files.length) {
      input.closest(".drop").querySelector("strong").textContent = "Reading…";
      return input.form.requestSubmit();
    }
    input.value = "";
  }

  /** A file may be dropped anywhere on a page that takes files. */
  function acceptDrops(input) {
    const zone = input.closest(".drop");
    const hasFiles = (event) => event.dataTransfer.types.includes("Files");
    document.addEventListener("dragover", (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      zone.classList.add("over");
    });
    document.addEventListener("dragleave", () => zone.classList.remove("over"));
    document.addEventListener("drop", (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      zone.classList.remove("over");
      if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
        return tell("That is a folder. Make a zip of it, and drop that.");
      }
      input.files = event.dataTransfer.files;
      upload(input);
    });
  }

  async function follow(panel) {
    for (;;) {
      const report = await fetch(panel.dataset.progress).then((one) => one.json()).catch(() => null);
      if (!report) return tell(STOPPED);
      if (report.next) return location.replace(report.next);
      const status = panel.querySelector("[role=status]");
      if (status.textContent !== report.doing) status.textContent = report.doing;
    }
  }

  /** The answer is shown in this page, since a new one could no longer fetch its styles. */
  async function quit(event) {
    event.preventDefault();
    const answer = await fetch(event.target.action, { method: "POST" }).catch(() => null);
    if (!answer?.ok) return tell(STOPPED);
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    document.title = page.title;
    document.body.replaceChildren(...page.body.children);
    document.querySelector("main").focus();
  }

  document.querySelector(".quit")?.addEventListener("submit", quit);
  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-copy]");
    if (button) copy(button);
  });
  document.addEventListener("change", (event) => {
    if (event.target.matches(".drop input")) upload(event.target);
  });
  // A second click on a button that is already at work would do its work twice.
  document.addEventListener("submit", (event) => {
    if (event.defaultPrevented || event.target.method !== "post") return;
    if (event.target.ariaBusy === "true") return event.preventDefault();
    event.target.ariaBusy = "true";
    setTimeout(() => (event.target.ariaBusy = null), 3000);
  });
  // A page that comes back from the browser's own cache would show work that has moved on.
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  const fileInput = document.querySelector(".drop input");
  if (fileInput) acceptDrops(fileInput);
  document.querySelectorAll("[data-progress]").forEach(follow);
  return { post, tell };
})();
