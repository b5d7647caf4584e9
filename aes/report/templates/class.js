// Only the rows on show are in the document: laying out thousands of rows is what makes a page slow.
const body = document.querySelector("#essays tbody");
const [search, filter, showing, more] = ["search", "filter", "showing", "more"].map((id) => document.getElementById(id));
const headings = [...document.querySelectorAll("#essays th")];
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const rows = [...body.rows].map((element) => ({ element, tags: element.dataset.tags.split(" ") }));
let limit = FIRST_ROWS;

function show(most = limit) {
  const words = fold(search.value).split(/\s+/).filter(Boolean);
  const matching = rows.filter(
    (row) =>
      (!filter.value || row.tags.includes(filter.value)) &&
      words.every((word) => (row.text ??= fold(row.element.cells[0].textContent)).includes(word)),
  );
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

function showFromTop() {
  limit = FIRST_ROWS;
  show();
}

function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const compare = heading.classList.contains("number") ? (a, b) => a - b : collator.compare;
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  for (const row of rows) {
    const cell = row.element.cells[heading.cellIndex];
    row.key = cell.dataset.key ?? cell.textContent.trim();
  }
  // Empty cells come last either way.
  rows.sort((a, b) => (a.key && b.key ? sign * compare(a.key, b.key) : !a.key - !b.key));
  showFromTop();
}

for (const heading of headings) heading.addEventListener("click", () => sortBy(heading));
for (const link of document.querySelectorAll("[data-show]")) {
  link.addEventListener("click", () => {
    [filter.value, search.value] = [link.dataset.show, ""];
    showFromTop();
  });
}
for (const control of [search, filter]) control.addEventListener("input", showFromTop);
more.addEventListener("click", () => show((limit *= 2)));
addEventListener("beforeprint", () => show(Infinity));
// On going back to this page, the browser refills the controls after this script has run.
for (const event of ["afterprint", "pageshow"]) addEventListener(event, () => show());
