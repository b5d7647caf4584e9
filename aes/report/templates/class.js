// Only the rows on show are in the document: laying out thousands of rows is what makes a page slow.
const NEIGHBOURS = 500; // Handed to an essay's page on either side. More would not fit a web server's limit on addresses.
const body = document.querySelector("#essays tbody");
const [search, filter, group, showing, more] = ["search", "filter", "class", "showing", "more"].map((id) => document.getElementById(id));
const controls = { search, filter, class: group };
const headings = [...document.querySelectorAll("#essays th")];
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const rows = [...body.rows].map((element, index) => ({ element, number: index + 1, tags: element.dataset.tags.split(" ") }));
let limit = FIRST_ROWS;
let sorting = ""; // A column's number from 1, negative for descending.

function currentView() {
  const settings = [...Object.entries(controls).map(([name, control]) => [name, control.value]), ["sort", sorting]];
  return new URLSearchParams(settings.filter(([, value]) => value));
}

function rowsIn(view) {
  const [words, tag, name] = [fold(view.get("search") ?? "").split(/\s+/).filter(Boolean), view.get("filter"), view.get("class")];
  return rows.filter(
    (row) =>
      (!tag || row.tags.includes(tag)) &&
      (!name || row.element.dataset.class === name) &&
      words.every((word) => (row.text ??= fold(row.element.cells[0].textContent)).includes(word)),
  );
}

function show(most = limit) {
  const matching = rowsIn(currentView());
  const shown = matching.slice(0, most);
  body.replaceChildren();
  for (const { element } of shown) {
    element.hidden = false;
    body.append(element);
  }
  showing.textContent = showing.dataset.wording
    .replace("{shown}", shown.length.toLocaleString("en"))
    .replace("{matching}", matching.length.toLocaleString("en"));
  more.hidden = shown.length === matching.length;
}

function showNewView() {
  limit = FIRST_ROWS;
  show();
  history.replaceState(null, "", `?${currentView()}`); // For the browser's own Back button.
}

function sortBy(column) {
  const [heading, sign] = [headings[Math.abs(column) - 1], Math.sign(column)];
  if (!heading) return;
  sorting = column;
  const compare = heading.classList.contains("number") ? (a, b) => a - b : collator.compare;
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  for (const row of rows) {
    const cell = row.element.cells[heading.cellIndex];
    row.key = cell.dataset.key ?? cell.textContent.trim();
  }
  // Empty cells come last either way.
  rows.sort((a, b) => (a.key && b.key ? sign * compare(a.key, b.key) : !a.key - !b.key) || a.number - b.number);
}

// A link to an essay carries the view, so that Next, Previous and Back keep to it.
function handOnView({ target }) {
  const link = target.closest("a[href^='essays/']");
  if (!link) return;
  const page = link.getAttribute("href").split("?")[0];
  const view = body.contains(link) ? currentView() : new URLSearchParams(link.dataset.among ? { filter: link.dataset.among } : {});
  if (String(view)) {
    const numbers = rowsIn(view).map((row) => row.number);
    if (!body.contains(link) && sorting) view.set("sort", sorting);
    const at = numbers.indexOf(Number(page.match(/\d+/)));
    const from = Math.max(at - NEIGHBOURS, 0);
    view.set("from", from);
    view.set("of", numbers.length);
    view.set("order", numbers.slice(from, at + NEIGHBOURS).map((number) => number.toString(36)).join("-"));
  }
  link.setAttribute("href", String(view) ? `${page}?${view}` : page);
}

function restoreView() {
  const view = new URLSearchParams(location.search);
  for (const [name, control] of Object.entries(controls)) control.value = view.get(name) ?? "";
  sortBy(Number(view.get("sort")));
  const left = rowsIn(currentView()).findIndex((row) => `#${row.element.id}` === location.hash);
  limit = Math.max(limit, left + FIRST_ROWS / 2);
  show();
  if (left >= 0) body.rows[left].querySelector("a").focus();
}

for (const [index, heading] of headings.entries()) {
  heading.addEventListener("click", () => {
    sortBy(sorting === index + 1 ? -sorting : index + 1);
    showNewView();
  });
}
for (const link of document.querySelectorAll("[data-show]")) {
  link.addEventListener("click", () => {
    [filter.value, search.value, group.value] = [link.dataset.show, "", ""];
    showNewView();
  });
}
for (const control of Object.values(controls)) control.addEventListener("input", showNewView);
for (const event of ["click", "auxclick", "contextmenu"]) addEventListener(event, handOnView);
more.addEventListener("click", () => {
  const shown = body.rows.length;
  show((limit *= 2));
  body.rows[shown].querySelector("a").focus();
});
addEventListener("beforeprint", () => show(Infinity));
addEventListener("afterprint", () => show());
// On going back to this page, the browser refills the controls after this script has run.
addEventListener("pageshow", restoreView);
