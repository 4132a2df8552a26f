// Drives the page in Chromium. Any console message or request fails a test.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { repository, run, scratch } from "./repo.js";

const EXAMPLES = join(import.meta.dirname, "../../examples");
const HOSTILE = "</script><img src=x onerror=alert(1)><!-- \u001b[31m\u202e";
const header = (/** @type {string} */ parameters) => `#pragma once
struct Shape {
  virtual int area(${parameters}) const { return 0; }
};
struct Square : Shape {
  int area(${parameters}) const override { return 1; }
};
int measure(const Shape &shape);
void draw(int);
void draw(char *);
`;
const source = (/** @type {string} */ value) => `#include "shape.h"
int measure(const Shape &shape) {
${"  draw(1);\n".repeat(20)}  draw(from_elsewhere());
  return shape.area(${value});
}
`;
const root = repository(
  {
    "shape.h": header(""),
    "shape.cc": source(""),
    "main.cc": '#include "shape.h"\nint main() { return Shape().area(); }\n',
  },
  { "shape.h": header("int scale"), "shape.cc": source("2"), '<b>"x.cc': `const char *idle = "${HOSTILE}";\n` },
);

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? run(scratch, "command -v chromium"),
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

/** @typedef {import("playwright-core").Page} Page */
/** @type {(name: string, command: string, drive: (page: Page) => Promise<void>) => void} */
function onPage(name, command, drive) {
  test(name, async () => {
    run(root, `git symdiff ${command} --format html > ../page.html`);
    const url = pathToFileURL(join(scratch, "page.html")).href;
    const page = await browser.newPage();
    page.setDefaultTimeout(10_000);
    /** @type {string[]} */
    const noise = [];
    page.on("console", (message) => noise.push(message.text()));
    page.on("pageerror", (error) => noise.push(error.message));
    page.on("dialog", (dialog) => noise.push(dialog.message()));
    page.on("request", (request) => request.url() === url || noise.push(request.url()));
    await page.goto(url);
    await drive(page);
    await page.close();
    assert.deepEqual(noise, []);
  });
}

/** @type {(page: Page, words: string) => Promise<void>} */
async function pick(page, words) {
  await page.fill("#filter", words);
  await page.locator(".item").first().click();
}

onPage("a review leads with what breaks", "review HEAD^ HEAD", async (page) => {
  assert.match(await page.innerText("main"), /error call-mismatch Shape::area[\s\S]*Shape\(\)\.area\(\)/);
  await pick(page, "changed shape::area");
  assert.equal(await page.locator(".item").count(), 1);
  assert.match(
    await page.innerText("main"),
    /2 references, 1 updated, 1 not[\s\S]*References not updated \(1\)\s+main.cc:2/,
  );
});

onPage("old and new stand side by side, and folds open", "show", async (page) => {
  await pick(page, "edited measure");
  const [old, now] = await Promise.all(["code.gone", "code.came"].map((side) => page.locator(side).boundingBox()));
  assert(old && now && old.y === now.y && old.x < now.x);
  await page.click("button.fold");
  assert.equal(await page.locator(".both code").count(), 2 * 24);
});

onPage("a reference leads to its definition, on either side", "diff HEAD^ HEAD", async (page) => {
  await pick(page, "edited measure");
  await page.click("code.came .reference:text-is('area')");
  assert.match(await page.innerText("#panel"), /Shape::area\s+Definition\s+shape.h:3\s[\s\S]*int scale/);
  await page.click("code.gone .reference:text-is('area')");
  assert.match(await page.innerText("#panel"), /shape.h:3 \(old\)[\s\S]*area\(\) const/);
  await page.click("code.came .reference:text-is('shape')");
  assert.match(await page.innerText("#panel"), /parameter measure::shape/);
});

onPage("an unsure reference leads to a choice", "show", async (page) => {
  await pick(page, "edited measure");
  await page.locator("main .unsure").last().click();
  assert.equal(await page.locator("#panel .option").count(), 2);
  await page.locator("#panel .option").last().click();
  assert.match(await page.innerText("#panel"), /not defined[\s\S]*draw\(char \*\)/);
  await page.click("text=Back");
  assert.match(await page.innerText("#panel h2"), /one of draw/);
});

onPage("a declaration leads to its definition, and that back to it", "xref measure", async (page) => {
  await page.click("main .declaration:text-is('measure')");
  assert.match(await page.innerText("#panel"), /Definition\s+shape.cc:2/);
  await page.click("#panel .definition:text-is('measure')");
  assert.equal(await page.locator(".unreferenced:text-is('shape')").count(), 0);
  assert.match(await page.innerText("#panel"), /Declarations \(1\)\s+shape.h:8/);
});

onPage("a definition opens its references, derived classes and overrides", "xref Shape", async (page) => {
  await page.click("main .definition:text-is('Shape')");
  assert.match(await page.innerText("#panel"), /Derived classes \(1\)\s+shape.h:5 Square[\s\S]*References \(4\)/);
  await page.click("main .definition:text-is('area')");
  assert.match(await page.innerText("#panel"), /Overridden by \(1\)\s+shape.h:6 Square::area/);
});

onPage("an unreferenced definition is marked, and hostile text stays text", "show", async (page) => {
  await pick(page, "idle");
  const text = await page.innerText("main");
  assert(
    text.includes('<b>"x.cc:1') && text.includes("</script><img src=x onerror=alert(1)><!-- <U+001B>[31m<U+202E>"),
  );
  assert.equal(await page.locator("img").count(), 0);
  await page.click("main .unreferenced");
  assert.match(await page.innerText("#panel"), /nothing refers to it/);
  assert.match(await page.innerText("#legend"), /unreferenced/);
});

onPage("the keyboard is enough", "show", async (page) => {
  const press = async (/** @type {string[]} */ ...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("/", ..."area", "Enter", "j");
  assert.match(await page.innerText("main h2"), /Square::area/);
  await press("ArrowUp", "c", "Tab", "Enter");
  assert.match(await page.innerText("#panel h2"), /Shape::area/);
  await press("Escape");
  assert(await page.isHidden("#panel"));
  assert.equal(await page.innerText(":focus"), "area");
});

onPage("it follows the system's theme until told otherwise", "show", async (page) => {
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await paper();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await paper(), light);
  await page.click("#theme");
  assert.equal(await paper(), light);
});

onPage(
  "what changed outside symbols is listed too",
  `diff --no-index "${EXAMPLES}/old" "${EXAMPLES}/new"`,
  async (page) => {
    await pick(page, "file net.h");
    assert.match(await page.innerText("main"), /added: #include host.h/);
  },
);

onPage("no change is an empty list", "review HEAD HEAD", async (page) => {
  await page.keyboard.press("j");
  assert.equal(await page.innerText("#list"), "Nothing to list.");
});
