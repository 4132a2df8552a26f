// Window widths, and light and dark.

import assert from "node:assert/strict";
import { launch, onPage } from "../browser.js";
import { project } from "../project.js";

const REVIEW = "review HEAD^ HEAD";

/** The parts that are in view, from left to right. None may cover another, or scroll sideways. */
async function columns(reader) {
  const parts = await reader.page.$$eval("nav, main, aside", (all) =>
    all
      .filter((part) => part.checkVisibility({ visibilityProperty: true }))
      .map((part) => {
        const { left, right } = part.getBoundingClientRect();
        return { name: part.localName, left, right, spills: part.scrollWidth > part.clientWidth };
      }),
  );
  let edge = 0;
  for (const { name, left, right, spills } of parts) {
    assert(Math.abs(left - edge) < 1 && !spills, name);
    edge = right;
  }
  const widths = await reader.page.evaluate(() => [innerWidth, document.body.scrollWidth]);
  assert.deepEqual(widths, [Math.round(edge), Math.round(edge)]);
  return parts.map((part) => part.name);
}

/** The words of the headings that reach over two lines. */
function brokenWords(reader) {
  return reader.page.$$eval("header, h2, .headline", (headings) => {
    const broken = [];
    for (const heading of headings) {
      const texts = document.createTreeWalker(heading, NodeFilter.SHOW_TEXT);
      while (texts.nextNode()) {
        for (const word of texts.currentNode.data.matchAll(/\w+/g)) {
          const range = new Range();
          range.setStart(texts.currentNode, word.index);
          range.setEnd(texts.currentNode, word.index + word[0].length);
          if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(word[0]);
        }
      }
    }
    return broken;
  });
}

for (const width of [390, 820]) {
  onPage(`a window of ${width} px has one column`, project, REVIEW, async (reader) => {
    await reader.page.setViewport({ width, height: 800 });
    assert.deepEqual([await columns(reader), await brokenWords(reader)], [["main"], []]);
    await reader.click("#to-list");
    assert.deepEqual(await columns(reader), ["nav"]);
    await reader.click(".item .word", "refresh");
    assert.deepEqual([await columns(reader), await brokenWords(reader)], [["main"], []]);
    const [old, now] = [await reader.find(".gone"), await reader.find(".came")];
    const [above, below] = [await old.boundingBox(), await now.boundingBox()];
    assert(above.x === below.x && above.y < below.y);
    await reader.click(".came a", "clamp");
    assert.deepEqual(await columns(reader), ["aside"]);
    await reader.click("#panel .close");
    await reader.click("main .next");
    assert.deepEqual(await reader.texts("h2"), ["edited macro EQUALITY"]);
  });
}

onPage("wider windows have the panel beside the code", project, REVIEW, async (reader) => {
  await reader.pick("edited refresh");
  await reader.click(".came a", "clamp");
  assert.deepEqual(await columns(reader), ["nav", "main", "aside"]);
  await reader.page.setViewport({ width: 1000, height: 800 });
  assert.deepEqual(await columns(reader), ["main", "aside"]);
});

onPage("it follows the system's theme until told otherwise", project, "show", async (reader) => {
  const paper = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await paper(reader.page);
  // Firefox can be told only as it starts.
  const extraPrefsFirefox = { "layout.css.prefers-color-scheme.content-override": 0 };
  const browser = await launch(reader.program, { extraPrefsFirefox });
  try {
    const page = await browser.newPage();
    if (reader.program === "chromium")
      await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
    await page.goto(reader.url);
    assert.notEqual(await paper(page), light);
    await page.click("#theme");
    assert.equal(await paper(page), light);
  } finally {
    await browser.close();
  }
});
