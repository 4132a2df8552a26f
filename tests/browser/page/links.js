// Addresses, the browser's history, and the keyboard.

import assert from "node:assert/strict";
import { eventually, onPage, Reader, writePage } from "../browser.js";
import { freshProject, project } from "../project.js";
import { run } from "../repo.js";

const titles = (reader) => reader.texts("main h2, #panel h2");

onPage("a link that is pasted into an open tab is followed", project, "show", async (reader) => {
  await reader.pick("edited measure");
  await reader.click(".came a", "area");
  const link = await reader.hash();
  await reader.pick("edited refresh");
  await reader.paste(link);
  assert.deepEqual(await titles(reader), ["edited function measure", "method Shape::area"]);
});

onPage("a link means the same overload in a later page", freshProject, "diff HEAD^", async (reader, root) => {
  await reader.pick("changed paint name");
  await reader.click(".came .definition", "paint");
  run(root, "sed -i '2i int paint(double early) { return 0; }\\nint ahead;' canvas.cc");
  writePage(root, "diff HEAD^", reader.path);
  await reader.page.reload();
  assert.match(await reader.text("main .signatures"), /paint\(const char \*name\)/);
  assert.match(await reader.text("#panel"), /Definitions \(1\)\s+canvas.cc:8\s+int paint\(const char/);
});

onPage("a name alone is a link too", project, "show", async (reader) => {
  await reader.paste("#entry=Shape::area&uses=Shape");
  assert.deepEqual(await titles(reader), ["changed method Shape::area", "struct Shape"]);
});

onPage("a middle click opens a name in a new tab", project, "show", async (reader) => {
  await reader.pick("edited measure");
  const context = reader.page.browserContext();
  const earlier = await context.pages();
  await reader.click(".came a", "area", { button: "middle" });
  await eventually(async () => {
    const tab = (await context.pages()).find((page) => !earlier.includes(page));
    await tab.setViewport({ width: 1400, height: 800 });
    assert.deepEqual(await titles(new Reader(tab, reader.path)), ["edited function measure", "method Shape::area"]);
  });
  assert.deepEqual(await titles(reader), ["edited function measure"]);
});

onPage("Back returns to each place as it was left", project, "show", async (reader) => {
  const scrolled = () => reader.page.$eval("main", (main) => main.scrollTop);
  await reader.pick("edited measure");
  await reader.click("button.fold");
  await reader.click(".came a", "area");
  const before = await scrolled();
  await reader.pick("edited refresh");
  assert(before > 0 && (await scrolled()) === 0);
  await reader.travel(-1);
  assert.deepEqual(await titles(reader), ["edited function measure", "method Shape::area"]);
  assert.equal(await scrolled(), before);
  await reader.click("#panel .back");
  await eventually(async () => assert.deepEqual(await titles(reader), ["edited function measure"]));
  await reader.travel(-1);
  assert.equal((await reader.texts(".overview")).length, 1);
  await reader.travel(1);
  assert.deepEqual(await titles(reader), ["edited function measure"]);
});

onPage("n reaches each change, and then those of the next entry", project, "show", async (reader) => {
  const focused = () => reader.page.evaluate(() => document.activeElement.textContent);
  await reader.press("/", ..."edited function", "Enter", "j", "n");
  assert.deepEqual([await titles(reader), await focused()], [["edited function refresh"], "RemoveDir"]);
  await reader.press("Enter");
  assert.equal(await reader.text("#panel h2"), "function RemoveDir");
  await reader.press("Escape");
  assert.deepEqual([await titles(reader), await focused()], [["edited function refresh"], "RemoveDir"]);
  await reader.press("n");
  assert.deepEqual([await titles(reader), await focused()], [["edited function measure"], "draw"]);
  await reader.press("n", "Tab");
  assert.equal(await focused(), "area");
  await reader.press("p", "p");
  assert.deepEqual([await titles(reader), await focused()], [["edited function refresh"], "RemoveDir"]);
});

onPage("arrows move in the list, and b never leaves the page", project, "show", async (reader) => {
  await reader.press("b");
  await reader.pick("changed area");
  await reader.press("ArrowDown");
  assert.deepEqual(await titles(reader), ["changed method Square::area"]);
  await reader.press("b");
  await eventually(async () => assert.deepEqual(await titles(reader), ["changed method Shape::area"]));
});
