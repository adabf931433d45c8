// Draws the list of templates from the page's data. The address holds the whole view, so a link or Back restores it.
"use strict";

/** So many rows are drawn at a time, and so many values show before the rest are opened. */
const BATCH = 50, FEW_VALUES = 10;
/** Words that are written from right to left. */
const RTL = /([\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc](?:[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc ]*[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc])?)/;

const grouped = new Intl.NumberFormat("en").format;
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/** An element, named as in `div.line`. A string among its children is always text. */
function make(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes.filter(Boolean));
  element.append(...children.flat(2).filter(child => child || child === 0));
  return element;
}

/** A log's text, with `words` marked. Right-to-left words are set apart, so that the fields keep their order. */
function logText(text, words = []) {
  const sought = new RegExp(`(${words.map(word => word.replace(/[^\w\u0080-\uffff]/g, "\\$&")).join("|")})`, "i");
  const marked = part => (words.length ? part.split(sought).map((piece, at) => (at % 2 ? make("mark", {}, piece) : piece)) : [part]);
  return text.split(RTL).flatMap((part, at) => (at % 2 ? make("bdi", {}, marked(part)) : marked(part)));
}

/** A chart of `[place, count, failures]` in so many places, with its greatest count. `name` names a place. */
function chart(bars, places, name) {
  const most = Math.max(...bars.map(([, count]) => count));
  const canvas = make("span.bars", { role: "img", ariaLabel: `A chart from ${name(0)} to ${name(places - 1)}, up to ${most}` });
  const bar = (kind, at, count) =>
    make(kind, { style: `left:${(100 * at) / places}%;width:${100 / places}%;height:max(3px,${(100 * count) / most}%)` });
  canvas.append(...bars.flatMap(([at, count, failures]) => [bar("i", at, count), ...(failures ? [bar("i.bad", at, failures)] : [])]));
  canvas.onpointermove = event => {
    const box = canvas.getBoundingClientRect();
    const at = Math.max(0, Math.min(places - 1, Math.floor(((event.clientX - box.left) / box.width) * places)));
    const [, count, failures] = bars.find(([place]) => place === at) ?? [at, 0];
    tip.textContent = `${name(at)}: ${counted(count, "record")}${failures ? `, ${grouped(failures)} failed` : ""}`;
    tip.hidden = false;
    tip.style.left = `${Math.max(0, Math.min(event.clientX - tip.offsetWidth / 2, innerWidth - tip.offsetWidth - 20))}px`;
    tip.style.top = `${box.bottom + 4}px`;
  };
  canvas.onpointerleave = () => (tip.hidden = true);
  return make("span.chart", {}, make("small", { title: "The highest bar" }, grouped(most)), canvas);
}

const tip = document.body.appendChild(make("div.tip", { hidden: true, role: "tooltip" }));
for (const code of document.querySelectorAll("article code")) code.replaceChildren(...logText(code.textContent));
if (document.getElementById("data")) list(JSON.parse(document.getElementById("data").textContent));

function list(data) {
  const isCompared = data.before !== null, hasTimes = data.axis.length > 0;
  const [size, unit] = [[86400, "day"], [3600, "hour"], [60, "minute"], [1, "second"]].find(([size]) => data.seconds % size === 0);
  const stretch = counted(data.seconds / size, unit);
  const timeline = bars => bars.length > 0 && chart(bars, data.axis.length, at => `${stretch} from ${data.axis[at]}`);
  const hasFiles = new Set(data.rows.flatMap(row => row.examples ?? []).map(example => example.file)).size > 1;

  // A column has a name in the address, a head, a key, and the direction in which it sorts first.
  const factor = row => (row.count / data.count) / (row.before / data.before);
  const expected = row => (row.before * data.count) / data.before;
  const change = row => Math.abs(Math.log((row.count + 0.5) / (expected(row) + 0.5))) + (row.before && row.count ? 0 : 100);
  const columns = [
    ["count", isCompared ? "now" : "count", row => row.count, -1],
    ...(isCompared ? [["before", "before", row => row.before, -1], ["change", "change", change, -1]] : [["share", "share", row => row.count, -1]]),
    ["text", "template", row => row.pattern, 1],
    ["first", hasTimes ? "first seen" : "first line", row => (hasTimes ? row.time : row.line) ?? Infinity, 1],
  ];

  let address = location.hash.slice(1), view, found, drawn;
  const read = () => {
    const given = new URLSearchParams(address), sort = given.get("sort") ?? "";
    const column = columns.find(([name]) => name === sort.replace(/^-/, "")) ?? columns[isCompared ? 2 : 0];
    const search = given.get("search") ?? "", words = search.toLowerCase().split(/\s+/).filter(Boolean);
    return { search, words, column, isReversed: sort.startsWith("-"), failures: given.has("failures"), open: given.getAll("row") };
  };

  /** Changes the address. Typing on replaces it, so that Back undoes a search at once. */
  function go(name, values, replaces) {
    const given = new URLSearchParams(address);
    given.delete(name);
    values.filter(Boolean).forEach(value => given.append(name, value));
    address = given.toString();
    view = read();
    // A notebook's frame has no address of its own.
    if (location.protocol !== "about:") history[replaces ? "replaceState" : "pushState"](null, "", `#${address}`);
    if (name !== "row") draw();
  }

  const search = make("input", { type: "search", placeholder: "Search templates, values and examples", ariaLabel: "Search" });
  let isTyping = false;
  search.oninput = () => (go("search", [search.value], isTyping), (isTyping = true));
  search.onblur = () => (isTyping = false);
  const failures = make("input", { type: "checkbox", onchange: () => go("failures", [failures.checked && "only"]) });
  const failing = data.rows.filter(row => row.failures).length;
  const heads = columns.map(column => {
    const onclick = () => go("sort", [(view.column === column && !view.isReversed ? "-" : "") + column[0]]);
    return make(`button.${column[0]}`, { onclick }, column[1]);
  });
  const status = make("p.soft.status", { ariaLive: "polite" }), rows = make("div.rows");
  const more = make("button.all", { onclick: () => drawMore(BATCH) });
  new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && drawMore(BATCH), { rootMargin: "600px" }).observe(more);
  document.getElementById("list").append(...[
    hasTimes && make("div.overview", {}, timeline(data.bars),
      make("p.soft", {}, [data.axis[0], `records in each ${stretch.replace(/^1 /, "")}`, data.end].map(text => make("span", {}, text)))),
    make("div.tools", {}, search, failing > 0 && make("label", {}, failures, ` Only failures (${grouped(failing)})`)),
    status, make("div.heads", {}, heads), rows, more,
  ].filter(Boolean));

  /** All of the log's own text that the page holds of a row, each after the name of its place. */
  const texts = row => (row.texts ??= [
    [null, row.pattern], [null, row.id],
    ...(row.slots ?? []).flatMap((slot, at) => slot.values.map(([value]) => [row.labels[at], value])),
    ...(row.examples ?? []).flatMap(example => example.lines.map(([number, text]) => [number ? `line ${number}` : "example", text])),
  ]);
  const hit = (row, word) => texts(row).find(([, text]) => text.toLowerCase().includes(word));

  function draw() {
    const [, , key, direction] = view.column, sign = view.isReversed ? -direction : direction;
    const among = data.rows.filter(row => !view.failures || row.failures);
    found = among.filter(row => view.words.every(word => hit(row, word)));
    const mate = row => (data.mates ? row.reads.split(" ·")[0] : "");
    found.sort((a, b) => mate(a).localeCompare(mate(b)) || sign * ((key(a) > key(b)) - (key(a) < key(b))) || b.count - a.count);
    if (search.value !== view.search) search.value = view.search;
    failures.checked = view.failures;
    heads.forEach((head, at) => (head.dataset.order = columns[at] !== view.column ? "" : sign > 0 ? " ↑" : " ↓"));
    const partial = among.reduce((sum, row) => sum + (row.slots ?? []).filter(slot => slot.more).length + (row.hiddenSlots ?? 0), 0);
    const lacking = data.templates - data.rows.length;
    status.textContent = [
      (view.words.length > 0 || view.failures) && `${grouped(found.length)} of ${counted(data.templates, "template")}.`,
      view.words.length > 0 && `The search covers the templates, their listed values and their examples, but not the log's other lines${
        partial ? `, nor the unlisted values of ${counted(partial, "slot")}` : ""}. regpat match searches the whole log.`,
      lacking > 0 && `To keep this page small, it lacks the rarest ${counted(lacking, "template")}.`,
    ].filter(Boolean).join(" ");
    rows.replaceChildren();
    drawn = 0;
    drawMore(Math.max(BATCH, found.findLastIndex(row => view.open.includes(row.id)) + 1));
  }

  function drawMore(count) {
    rows.append(...found.slice(drawn, (drawn += count)).map(drawRow));
    more.hidden = drawn >= found.length;
    more.textContent = `Show more of the other ${counted(found.length - drawn, "template")}`;
  }

  /** Its text is the pattern as the command reads it, since a slot's name is only painted over the star. */
  function template(row) {
    const constants = [""];
    for (const [piece] of row.pattern.matchAll(/\\.|\*|[^\\*]+/gs)) piece === "*" ? constants.push("") : (constants[constants.length - 1] += piece);
    return make(row.reads === undefined ? "code.pattern" : "code.pattern.drawing", {}, constants.map((constant, at) => {
      const slot = at < constants.length - 1 && make("var", {}, make("span", {}, "*"));
      if (slot) slot.dataset.name = row.labels[at] ?? "";
      return [constant && make("b", {}, logText(constant, view.words)), slot];
    }));
  }

  function drawRow(row) {
    const share = (100 * row.count * (data.mates ?? 1)) / data.count;
    const changed = !row.before ? "new" : !row.count ? "gone" : factor(row) < 1 ? `÷${(1 / factor(row)).toFixed(1)}` : `×${factor(row).toFixed(1)}`;
    const rounded = share > 0 && share < 0.1 ? "<0.1" : share > 99.9 && share < 100 ? ">99.9" : share.toFixed(1);
    const hits = view.words.map(word => [word, ...hit(row, word)]).filter(([, place]) => place !== null).map(([word, place, text]) => {
      const start = Math.max(0, text.toLowerCase().indexOf(word) - 40);
      return make("small.hit", {}, `${place}: `, make("code", {}, start > 0 && "…", logText(text.slice(start, start + 120), view.words)));
    });
    const summary = make("summary", {},
      make("span.count", {}, grouped(row.count)),
      isCompared ? [make("span.before", {}, grouped(row.before)), make("span.change", {}, changed)] : make("span.share", {}, `${rounded}%`),
      make("span.text", {}, template(row), hits, row.reads && make("small", {}, row.reads),
        row.failures > 0 && make("small.bad", {}, row.failures === row.count ? "failure" : `${grouped(row.failures)} failed`)),
      make("span.first", {}, hasTimes ? timeline(row.bars) : row.line && grouped(row.line)));
    const element = make(row.failures ? "details.row.alarm" : "details.row", { id: row.id }, summary);
    const show = isOpen => {
      if (isOpen && element.children.length === 1) element.append(inside(row));
      element.open = isOpen;
    };
    show(view.open.includes(row.id));
    summary.onclick = event => {
      event.preventDefault();
      show(!element.open);
      go("row", [...view.open.filter(id => id !== row.id), element.open && row.id]);
    };
    return element;
  }

  function held(slot) {
    const value = ([text, count]) => make("span.value", {}, make("code", {}, logText(text, view.words)), make("span.soft", {}, ` ×${grouped(count)}`));
    const rest = slot.values.slice(FEW_VALUES), open = rest.some(([text]) => view.words.some(word => text.toLowerCase().includes(word)));
    const unlisted = slot.more === "many" ? "Of its many values, only those in 1% of the records are listed." : `${grouped(slot.more ?? 0)} more are left out to keep this page small.`;
    return [
      slot.about && make("div", {}, slot.about), slot.values.slice(0, FEW_VALUES).map(value),
      rest.length > 0 && make("details", { open }, make("summary", {}, `and ${rest.length} more`), rest.map(value)),
      slot.more && make("div.soft", {}, unlisted), slot.lengths?.length > 1 && lengths(slot.lengths),
    ];
  }

  function lengths(counts) {
    const [least] = counts[0], [most] = counts.at(-1), width = Math.ceil((most - least + 1) / 60), sums = new Map();
    const place = length => Math.floor((length - least) / width);
    counts.forEach(([length, count]) => sums.set(place(length), (sums.get(place(length)) ?? 0) + count));
    const name = at => `length ${least + at * width}${width > 1 ? ` to ${least + (at + 1) * width - 1}` : ""}`;
    return [chart([...sums], place(most) + 1, name), make("span.soft", {}, `lengths from ${least} to ${most}`)];
  }

  function example({ file, lines, failed }) {
    return make(failed ? "div.example.alarm" : "div.example", {}, hasFiles && make("small.soft", {}, file), lines.map(([number, text], at) => {
      const line = make("div.line", {}, make("code", {}, logText(text, view.words))), skipped = at > 0 ? number - lines[at - 1][0] - 1 : 0;
      line.dataset.number = number ?? "";
      return [skipped > 0 && make("p.skip", {}, `${counted(skipped, "line")} that this page does not hold`), line];
    }));
  }

  function inside(row) {
    const copy = make("button", {}, "Copy the template");
    copy.onclick = () => {
      // Unlike the clipboard's own interface, this also works in a notebook's frame.
      document.addEventListener("copy", event => (event.clipboardData.setData("text/plain", row.pattern), event.preventDefault()), { once: true });
      if (document.execCommand("copy")) copy.textContent = "Copied";
    };
    const slots = (row.slots ?? []).flatMap((slot, at) => (row.labels[at] === "" ? [] : [
      make("dt", {}, make("var", {}, `${row.reads === undefined ? "" : "gap of "}${row.labels[at] ?? "slot"}`)), make("dd", {}, held(slot))]));
    return make("div.more", {},
      make("p.soft", {}, row.period && `From ${row.period} · `, `id ${row.id} `, row.isCut ? "· the template is cut short" : copy),
      slots.length > 0 && [make("h3", {}, "Values"), make("dl", {}, slots)],
      row.hiddenSlots && make("p.soft", {}, `The values of ${counted(row.hiddenSlots, "slot")} are left out. regpat mine --values prints them.`),
      row.examples?.length > 0 && [make("h3", {}, "Examples"), row.examples.map(example)]);
  }

  function restore() {
    address = location.hash.slice(1);
    view = read();
    isTyping = false;
    draw();
    document.getElementById(view.open.at(-1))?.scrollIntoView({ block: "nearest" });
  }
  addEventListener("popstate", restore);
  restore();
}
