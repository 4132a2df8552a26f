// Working through the list: the first screen, the filter, groups and marks.

import assert from "node:assert/strict";
import { onPage, writePage } from "../browser.js";
import { freshProject, project, SUBJECT } from "../project.js";
import { run } from "../repo.js";

const REVIEW = "review HEAD^ HEAD";
const seenCount = async (reader) => Number((await reader.text("#progress")).match(/^(\d+) of \d+ seen$/)[1]);

for (const command of ["show", REVIEW]) {
  onPage(`the title of ${command} has the repository and the subject`, project, command, async (reader) => {
    assert.equal(await reader.page.title(), `${SUBJECT} · sketch · git symdiff`);
    assert.equal(await reader.text("h1"), `sketch ${SUBJECT}`);
  });
}

onPage("the first screen leads with what breaks", project, REVIEW, async (reader) => {
  assert.match(await reader.text(".headline"), /^1 error, \d+ breaking API changes/);
  const titles = (await reader.texts("main h3")).map((title) => title.replace(/ \(\d+\)$/, ""));
  assert.deepEqual(titles.slice(0, 5), ["Findings", "Public API", "Notes", "Uses not updated", "Removed"]);
  await reader.click(".brief");
  assert.match(await reader.text("main"), /error call-mismatch Shape::area[\s\S]*Shape\(\)\.area\(\)/);
});

onPage("the legend explains every word of the list", project, REVIEW, async (reader) => {
  const used = await reader.page.$$eval("#list [data-word]", (all) => all.map((one) => one.dataset.word));
  await reader.press("?");
  const explained = await reader.texts("#panel dt");
  assert(new Set(used).size >= 7);
  for (const word of [...used.filter(Boolean), "unreferenced"]) assert(explained.includes(word), word);
});

onPage("the filter finds old names, headers, members and change words", project, "show", async (reader) => {
  assert.deepEqual(await reader.filter("DeleteDir"), ["RemoveDir"]);
  assert.deepEqual(await reader.filter("canvas.h changed"), ["paint", "paint"]);
  assert.deepEqual(await reader.filter("tilt_angle"), ["Easel"]);
  assert.deepEqual(await reader.filter("removed"), ["Easel"]);
  assert.deepEqual(await reader.filter('"removed"'), ["RemoveDir"]);
  assert.deepEqual(await reader.filter("no such thing"), []);
  assert.equal(await reader.text("#list"), "Nothing matches.");
});

onPage("uses that were not updated can be found", project, "show", async (reader) => {
  assert.deepEqual(await reader.filter("uses not updated"), ["Shape::area"]);
  await reader.filter("");
  await reader.click(".switch", "not updated");
  assert.deepEqual(await reader.texts(".item .name"), ["Shape::area!"]);
  await reader.click(".item a");
  assert.match(await reader.text("main"), /2 references, 1 updated, 1 not[\s\S]*not updated \(1\)\s+main.cc:3/);
});

onPage("overloads are told apart, and nothing else needs to be", project, REVIEW, async (reader) => {
  await reader.filter("changed");
  assert.deepEqual((await reader.texts(".detail")).filter(Boolean), ["(int colour)", "(const char *name)"]);
});

onPage("groups fold, and the keyboard passes over a folded one", project, "show", async (reader) => {
  await reader.click("summary .title", "Changed");
  assert(!(await reader.texts(".item .word")).includes("paint"));
  await reader.press("j", "j");
  assert.match(await reader.text("main h2"), /^renamed/);
  await reader.click("summary .title", "Changed");
  assert((await reader.texts(".item .word")).includes("paint"));
});

onPage("generated copies are out of the way, but not lost", project, "show", async (reader) => {
  assert(!(await reader.texts(".item .word")).includes("only_in_the_copy"));
  await reader.click("summary .title", "Generated and vendored");
  assert((await reader.texts(".item .word")).includes("only_in_the_copy"));
  await reader.pick("edited clamp");
  assert.deepEqual(await reader.texts("main h4"), ["canvas.cc:7 (old)", "canvas.cc:7"]);
  await reader.click("main .copies");
  assert((await reader.texts("main h4")).includes("dist/all.cc:2"));
});

onPage("--all sets nothing aside", project, "show --all", async (reader) => {
  assert((await reader.texts(".item .word")).includes("only_in_the_copy"));
});

onPage(
  "marks survive a reload, and a new page unless the entry changed",
  freshProject,
  "diff HEAD^",
  async (reader, root) => {
    await reader.pick("edited measure");
    await reader.press("s");
    await reader.pick("edited refresh");
    await reader.click("main .seen");
    assert.equal(await seenCount(reader), 2);
    await reader.page.reload();
    assert.equal(await seenCount(reader), 2);
    assert.deepEqual(await reader.filter("unseen edited function"), ["clamp"]);

    run(root, "sed -i '1i int first;' shape.cc && sed -i s/twice/thrice/ canvas.cc");
    writePage(root, "diff HEAD^", reader.path);
    await reader.page.reload();
    assert.equal(await seenCount(reader), 1);
    assert.deepEqual(await reader.filter("unseen edited function"), ["clamp", "refresh"]);
    await reader.click("summary .seen");
    assert.equal(await seenCount(reader), 3);
  },
);

onPage("marks that cannot be kept say so", project, "show", async (reader) => {
  await reader.page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await reader.press("j", "s");
  assert.match(await reader.text("#progress"), /^1 of \d+ seen \(not saved\)$/);
});

onPage("no change is an empty list", project, "review HEAD HEAD", async (reader) => {
  await reader.press("j", "n", "s", "b");
  assert.equal(await reader.text("#list"), "Nothing to list.");
});
