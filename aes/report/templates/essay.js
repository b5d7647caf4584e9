// The class page hands on its search, filter and order in the address. Pages opened from disk share no storage.
const view = new URLSearchParams(location.search);
const nav = document.querySelector("nav");
const order = (view.get("order") ?? "").split("-").map((number) => parseInt(number, 36));
const at = order.indexOf(Number(nav.dataset.number));
if (at >= 0) {
  for (const [rel, number] of [["prev", order[at - 1]], ["next", order[at + 1]]]) {
    const link = nav.querySelector(`[rel=${rel}]`);
    link.hidden = !number;
    if (number) link.href = `${String(number).padStart(5, "0")}.html?${view}`;
  }
  const place = document.getElementById("place");
  place.textContent = place.dataset.wording.replace("{at}", Number(view.get("from")) + at + 1).replace("{all}", Number(view.get("of")));
  for (const name of ["order", "from", "of"]) view.delete(name);
}
document.getElementById("back").href = `../index.html?${view}#row-${nav.dataset.number}`;
