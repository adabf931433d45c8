// The pages, opened as files in a real browser.
import assert from "node:assert/strict";
import { execSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "regpat-"));
const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const faults = [];
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
  assert.deepEqual(faults, []);
});

function regpat(args, lines) {
  const run = spawnSync(process.env.REGPAT ?? "regpat", args, { cwd: folder, input: lines.join("\n"), encoding: "utf8", maxBuffer: 1e9 });
  assert.ok(run.status === 0 || run.status === 1, run.error ?? run.stderr);
  return run.stdout;
}

/** The address of the page that a command makes of `lines`. */
function pageOf(name, args, lines) {
  regpat([...args, "--html", name], lines);
  return pathToFileURL(join(folder, name)).href;
}

async function open(address, options = {}) {
  const page = await (await browser.newContext(options)).newPage();
  page.on("pageerror", error => faults.push(error.message));
  await page.goto(address);
  return page;
}

const range = count => [...Array(count).keys()];
const word = n => [...(n + 1e6).toString(20)].map(digit => "bcdfghjklmnpqrstvwxz"[parseInt(digit, 20)]).join("o");
const at = second => new Date(Date.UTC(2031, 4, 9, 14, 0, second)).toISOString().slice(0, 19).replace("T", " ");
const patterns = page => page.locator(".row .pattern").allTextContents();

const LOG = range(600).flatMap(n => {
  if (n === 400) return [`${at(n)} ERROR pool 3 is exhausted`, "java.io.IOException: no lease", "\tat shop.Pool.take(Pool.java:9)"];
  return n % 100 === 7 ? `${at(n)} INFO backup of 2*2 disks uid=${n}` : `${at(n)} INFO served id=r${n}x from=host${n % 40}.example.org`;
});
const [SERVED, BACKUP, POOL] = JSON.parse(regpat(["mine", "--json"], LOG)).map(row => row.template);
const MINED = pageOf("mined.html", ["mine"], LOG);

test("the page says when, and a chart tells what is under the pointer", async () => {
  const page = await open(MINED);
  assert.match(await page.innerText(".lead"), /From 2031-05-09 14:00:00 to 2031-05-09 14:09:59/);
  await page.locator(".row.alarm .bars i.bad").hover();
  assert.equal(await page.innerText(".tip"), "10 seconds from 2031-05-09 14:06:40: 1 record, 1 failed");
  await page.getByLabel("Only failures").check();
  assert.deepEqual(await patterns(page), [POOL]);
  await page.click(".row .count");
  assert.deepEqual(await page.locator(".example .line").evaluateAll(all => all.map(line => line.dataset.number)), ["401", "402", "403"]);
});

test("a search finds and marks a rare value, skips the page's own words, and says what it did not cover", async () => {
  const page = await open(MINED);
  await page.fill("[type=search]", "HOST9.example");
  assert.deepEqual(await patterns(page), [SERVED]);
  assert.equal(await page.innerText(".hit mark"), "host9.example");
  assert.match(await page.innerText(".status"), /^1 of 3 templates\..*unlisted values of 1 slot/);
  await page.click(".row .count");
  assert.equal(await page.locator("dd .value:visible").count(), 40);
  await page.fill("[type=search]", "examples");
  assert.deepEqual(await patterns(page), []);
});

test("heads sort, every view has an address, and Back restores it", async () => {
  const page = await open(MINED);
  const view = async page => [await patterns(page), await page.inputValue("[type=search]"), await page.locator(".row[open]").count()];
  const views = [await view(page)];
  const steps = [
    [() => page.click(".heads .count"), [[POOL, BACKUP, SERVED], "", 0]],
    [() => page.click(".heads .text"), [[POOL, BACKUP, SERVED].sort(), "", 0]],
    [() => page.click(".heads .first"), [[SERVED, BACKUP, POOL], "", 0]],
    [() => page.locator("[type=search]").pressSequentially("disks"), [[BACKUP], "disks", 0]],
    [() => page.click(".row .count"), [[BACKUP], "disks", 1]],
  ];
  for (const [step, expected] of steps) {
    await step();
    assert.deepEqual(await view(page), expected);
    views.push(expected);
  }
  assert.deepEqual(await view(await open(page.url())), views.pop());
  for (const expected of views.reverse()) {
    await page.goBack();
    assert.deepEqual(await view(page), expected);
  }
});

test("a template is copied as the command reads it, by its button or by hand", async () => {
  const page = await open(`${MINED}#search=backup`);
  const pasted = async () => {
    await page.evaluate(() => document.body.prepend(document.createElement("textarea")));
    await page.locator("textarea").first().press("ControlOrMeta+V");
    return page.locator("textarea").first().inputValue();
  };
  await page.click(".row .count");
  await page.click("text=Copy the template");
  assert.equal(regpat(["match", "-c", await pasted()], LOG), "6\n");
  await page.locator(".pattern").selectText();
  await page.keyboard.press("ControlOrMeta+C");
  assert.equal((await pasted()).trim(), BACKUP);
});

test("a log's markup stays text, and right-to-left words keep their places", async () => {
  const markup = `error </div></script><img src=x onerror="window.ran=1"> &amp; <b>bold</b>`;
  const log = [markup, "error for שלום 12 34 \u202eend"];
  for (const command of ["mine", "why"]) {
    const page = await open(pageOf(`${command}-markup.html`, [command], log));
    for (const count of await page.locator(".row .count").all()) await count.click();
    const lines = await page.locator(".line code").allTextContents();
    assert.deepEqual(lines.sort(), [markup, "error for שלום 12 34 \\xe2\\x80\\xaeend"]);
    assert.deepEqual(await page.evaluate(() => [window.ran, document.images.length]), [undefined, 0]);
    const [left, after] = await page.locator(".line bdi").evaluate(words => {
      const rest = new Range();
      rest.selectNode(words.nextSibling);
      return [words, rest].map(part => part.getBoundingClientRect().left);
    });
    assert.ok(left < after);
  }
});

test("a finding has its line marked and its gaps open, and the table starts with the change", async () => {
  const page = await open(pageOf("diff.html", ["diff", "--split", "14:05"], LOG));
  assert.match(await page.innerText(".line.key"), /exhausted|no lease/);
  const line = number => page.locator(`article .line[data-number="${number}"]`).first().isVisible();
  assert.deepEqual([await line(400), await line(385)], [true, false]);
  await page.locator(".gap > summary").first().click();
  assert.ok(await line(385));
  assert.equal((await patterns(page))[0], POOL);
});

test("a page is small for any log, and says what it lacks", async () => {
  const long = `bar ${range(3000).map(n => `${word(n)} ${n}%`).join(" ")}`;
  const log = [long, long, ...range(14_000).map(n => range(9).map(place => word(9 * n + place)).join(" ") + " 7")];
  const page = await open(pageOf("large.html", ["mine"], log));
  assert.ok(statSync(join(folder, "large.html")).size < 3.2e6);
  assert.match(await page.innerText(".status"), /lacks the rarest/);
  assert.ok((await page.locator(".row").first().boundingBox()).height < 100);
  await page.locator(".row summary").nth(45).focus();
  for (const _ of range(30)) await page.keyboard.press("Shift+Tab");
  const [focused, tools] = [await page.locator(":focus").boundingBox(), await page.locator(".tools").boundingBox()];
  assert.ok(focused.y >= tools.y + tools.height);
});

test("a page follows dark mode, and works in a notebook's frame", async () => {
  const html = readFileSync(join(folder, "mined.html"), "utf8").replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  writeFileSync(join(folder, "notebook.html"), `<meta charset=utf-8><iframe sandbox="allow-scripts" width=900 height=600 srcdoc="${html}"></iframe>`);
  const frame = (await open(pathToFileURL(join(folder, "notebook.html")).href, { colorScheme: "dark" })).frameLocator("iframe");
  await frame.locator("[type=search]").fill("pool");
  assert.deepEqual(await patterns(frame), [POOL]);
  const page = await open(MINED, { colorScheme: "dark" });
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(20, 20, 20)");
});
