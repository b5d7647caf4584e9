// The pages are made by the server. This script sends forms without leaving the page, so that a failure
// loses nothing that was typed; takes dropped files; follows background work; and adds the marking keys.

const say = document.body.dataset;
const POLL_MILLISECONDS = 800;
const SAVE_MILLISECONDS = 30000;
const LEAVING_MILLISECONDS = 5000;
const unsaved = new Set();
const chosenFiles = new WeakMap();

// Saving

function showFailure(form, message) {
  let box = form.querySelector(".failure");
  if (!box) {
    box = Object.assign(document.createElement("p"), { className: "failure", role: "alert" });
    form.append(box);
  }
  box.replaceChildren(Object.assign(document.createElement("b"), { textContent: say.notSaved }), " ", message);
  box.hidden = false;
  box.scrollIntoView({ block: "nearest" });
}

async function send(form, button) {
  const body = new FormData(form, button);
  for (const [path, file] of chosenFiles.get(form) ?? []) body.append("files", file, path);
  const signal = form.enctype.startsWith("multipart") ? null : AbortSignal.timeout(SAVE_MILLISECONDS);
  try {
    const headers = { Accept: "application/json" };
    return await (await fetch(form.action, { method: "POST", body, headers, signal })).json();
  } catch {
    return { error: say.unreachable };
  }
}

document.addEventListener("submit", async event => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const answer = await send(form, event.submitter);
  if (answer.next) {
    unsaved.delete(form);
    // A second Enter must not save again while the next page loads. She may also refuse to leave this one.
    setTimeout(() => (form.ariaBusy = null), LEAVING_MILLISECONDS);
    const next = new URL(answer.next, location);
    const isHere = next.pathname + next.search === location.pathname + location.search;
    return isHere ? location.reload() : location.assign(next);
  }
  form.ariaBusy = null;
  showFailure(form, answer.error);
  if (form.querySelector("[data-sends]")) chosenFiles.delete(form);
  if (answer.seen) {
    form.elements.seen.value = answer.seen;
    form.querySelector("button.primary").textContent = say.anyway;
  }
});

document.addEventListener("input", ({ target }) => {
  if (target.form?.matches("[data-guard]")) unsaved.add(target.form);
});

addEventListener("beforeunload", event => {
  if (unsaved.size) event.preventDefault();
});

function write(field, text) {
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

// Files

async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const reader = entry.createReader();
  const found = [];
  // A reader gives a folder's entries a hundred at a time.
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    found.push(...(await Promise.all(some.map(filesIn))).flat());
  }
  return found;
}

function choose(zone, files) {
  const form = zone.closest("form");
  const bytes = files.reduce((sum, [, file]) => sum + file.size, 0);
  if (files.length > zone.dataset.mostFiles || bytes > zone.dataset.mostBytes) {
    return showFailure(form, zone.dataset.tooLarge);
  }
  chosenFiles.set(form, files);
  zone.querySelector("output").value = files.length ? `${zone.dataset.chosen}${files.length}` : "";
  zone.querySelector("[data-forget]").hidden = !files.length || "sends" in zone.dataset;
  if (files.length && "sends" in zone.dataset) form.requestSubmit();
}

const zone = document.querySelector("[data-drop]");
if (zone) {
  const add = files => choose(zone, [...(chosenFiles.get(zone.closest("form")) ?? []), ...files]);
  zone.addEventListener("change", ({ target }) => {
    const files = [...target.files].map(file => [file.webkitRelativePath || file.name, file]);
    target.value = "";
    add(files);
  });
  zone.querySelector("[data-forget]").addEventListener("click", () => choose(zone, []));
  // The whole page takes a drop, as a browser would otherwise leave it to show the file.
  document.addEventListener("dragover", event => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.add("over");
    zone.closest("details")?.setAttribute("open", "");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("over"));
  document.addEventListener("drop", async event => {
    const items = [...event.dataTransfer.items].filter(item => item.kind === "file");
    if (!items.length) return;
    event.preventDefault();
    zone.classList.remove("over");
    const found = items.map(item => {
      const entry = item.webkitGetAsEntry();
      return entry ? filesIn(entry) : [[item.getAsFile().name, item.getAsFile()]];
    });
    add((await Promise.all(found)).flat());
  });
}

// Background work

const shown = new Map([...document.querySelectorAll("[data-live]")].map(part => [part.id, part.innerHTML]));

async function follow() {
  const response = await fetch(location.href).catch(() => null);
  if (response?.ok) {
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const [id, html] of shown) {
      const part = fresh.getElementById(id);
      if (!part || part.innerHTML === html) continue;
      shown.set(id, part.innerHTML);
      if (!("live" in part.dataset)) shown.delete(id);
      document.getElementById(id).replaceChildren(...part.childNodes);
    }
    if (!("busy" in fresh.body.dataset)) return;
  }
  setTimeout(follow, response?.ok ? POLL_MILLISECONDS : 5 * POLL_MILLISECONDS);
}

if ("busy" in document.body.dataset) setTimeout(follow, POLL_MILLISECONDS);

// Marking

const marking = document.getElementById("marking");
const marks = [...document.querySelectorAll("#marking [name=mark]")];

document.addEventListener("click", ({ target }) => {
  const { fill, write: sentence } = target.dataset;
  if (sentence !== undefined) write(target.closest(".remark").querySelector("textarea"), sentence);
  if (fill === undefined) return;
  JSON.parse(fill).forEach((mark, n) => write(marks[n], mark));
  if (matchMedia("(hover: hover)").matches) marks.at(-1).focus({ preventScroll: true });
});

function showMark() {
  const total = marking.querySelector("output");
  const numbers = marks.map(field => Number(field.value.normalize("NFKC").replace(",", ".") || NaN));
  if (total && unsaved.has(marking)) total.value = numbers.some(isNaN) ? "–" : numbers.reduce((a, b) => a + b);
  for (const level of marking.querySelectorAll(".levels button")) {
    level.ariaPressed = level.textContent.toLowerCase() === marks[0].value.trim().toLowerCase();
  }
}

const press = id => document.getElementById(id)?.click();
const KEYS = {
  "=": () => press("use"),
  "[": () => press("previous"),
  "]": () => press("skip"),
  "【": () => press("previous"),
  "】": () => press("skip"),
  ArrowUp: () => scrollBy(0, -80),
  ArrowDown: () => scrollBy(0, 80),
};

if (marking) {
  marking.addEventListener("input", showMark);
  showMark();
  // On a touch screen the keyboard would cover the essay.
  if (matchMedia("(hover: hover)").matches) {
    marks[0].focus({ preventScroll: true });
    marks[0].select();
  }
  document.addEventListener("keydown", event => {
    const place = marks.indexOf(event.target);
    let action = event.target.matches("textarea") ? null : KEYS[event.key];
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) action = () => marking.requestSubmit();
    else if (event.key === "Enter" && place >= 0 && marks[place + 1]?.value === "" && /\d/.test(marks[place].value)) {
      action = () => marks[place + 1].focus();
    } else if (event.metaKey || (event.ctrlKey && !event.altKey)) return;
    if (action && !event.isComposing) {
      event.preventDefault();
      action();
    }
  });
}
