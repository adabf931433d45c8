// Searches and sorts the list of templates. Without it, the page still shows everything.
const list = document.getElementById("templates");
const [tools, search, order, shown] = ["tools", "search", "order", "shown"].map(id => document.getElementById(id));
const rows = [...list.children].map((element, rank) => ({ element, rank }));
const text = row => (row.text ??= row.element.textContent.toLowerCase());
const template = row => (row.template ??= row.element.querySelector("summary > :nth-child(3)").textContent);
const orders = {
  count: (a, b) => a.rank - b.rank,
  rarest: (a, b) => b.rank - a.rank,
  first: (a, b) => a.element.dataset.first - b.element.dataset.first,
  text: (a, b) => (template(a) < template(b) ? -1 : template(a) > template(b) ? 1 : 0),
};

search.addEventListener("input", () => {
  const words = search.value.toLowerCase().split(/\s+/);
  let found = 0;
  for (const row of rows) {
    const fits = words.every(word => text(row).includes(word));
    if (row.element.hidden === fits) row.element.hidden = !fits;
    found += fits;
  }
  shown.textContent = found < rows.length ? `${found.toLocaleString("en")} of ${rows.length.toLocaleString("en")}` : "";
});
order.addEventListener("change", () => {
  const sorted = new DocumentFragment();
  for (const row of rows.sort(orders[order.value])) sorted.append(row.element);
  list.append(sorted);
});
tools.hidden = false;
