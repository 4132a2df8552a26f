// What an entry shows.

import assert from "node:assert/strict";
import { join } from "node:path";
import { onPage } from "../browser.js";
import { project } from "../project.js";
import { repository } from "../repo.js";

const EXAMPLES = join(import.meta.dirname, "../../../examples");
const REVIEW = "review HEAD^ HEAD";

const marks = async (reader, within) => [
  await reader.texts(`${within} .gone mark`),
  await reader.texts(`${within} .came mark`),
];

onPage("changed words are marked, and only those", project, "show", async (reader) => {
  await reader.pick("edited measure");
  assert.deepEqual(await marks(reader, "main"), [["0"], ["100", "2"]]);
  await reader.pick("edited refresh");
  assert.deepEqual(await marks(reader, "main"), [
    ["DeleteDir", "paint"],
    ["RemoveDir", "clamp"],
  ]);
});

onPage("an API entry has a diff", project, REVIEW, async (reader) => {
  await reader.pick("breaking Square::area");
  const [gone, came] = await marks(reader, ".both");
  assert.deepEqual([gone, came.join("")], [[], "int scale"]);
});

onPage("a changed sixth parameter shows in the old and the new signature", project, REVIEW, async (reader) => {
  for (const entry of ["breaking blend", "changed blend"]) {
    await reader.pick(entry);
    const [old, now] = await reader.texts(".signatures code");
    assert.match(old, /int mode, int flags\)$/);
    assert.match(now, /int mode, Tile flags\)$/);
    assert.deepEqual(await marks(reader, ".signatures"), [["int"], ["Tile"]]);
    assert((await reader.texts(".both .came mark")).includes("Tile"));
  }
});

onPage("so does what changed inside a macro", project, REVIEW, async (reader) => {
  for (const entry of ["breaking operator==", "changed operator=="]) {
    await reader.pick(entry);
    assert.deepEqual(await marks(reader, ".signatures"), [["Tile"], ["bool"]]);
    assert.deepEqual(await reader.texts(".run code"), ["EQUALITY(Shape)"]);
  }
});

onPage("old and new stand side by side, and folds open", project, "show", async (reader) => {
  await reader.pick("edited measure");
  const [old, now] = [await reader.find(".gone"), await reader.find(".came")];
  const [left, right] = [await old.boundingBox(), await now.boundingBox()];
  assert(left.y === right.y && left.x < right.x);
  await reader.click("button.fold", "55 unchanged lines");
  assert.equal((await reader.texts(".both .line")).length, 2 * 65);
});

onPage("code has syntax colours", project, "show", async (reader) => {
  await reader.pick("edited refresh");
  assert.deepEqual(await reader.texts(".new .keyword"), ["int", "int", "return"]);
  assert.deepEqual(await reader.texts(".new .string"), ['"refreshing"', '"twice"', '"cache"']);
  assert.deepEqual(await reader.texts(".new .comment"), ["/* A comment", "     of two lines. */"]);
  const colour = (selector) => reader.page.$eval(selector, (element) => getComputedStyle(element).color);
  const colours = await Promise.all([".new code", ".keyword", ".string", ".comment", ".literal"].map(colour));
  assert.equal(new Set(colours).size, 5);
  await reader.pick("macro EQUALITY");
  assert.deepEqual(await reader.texts(".new .keyword"), ["#", "define", "bool"]);
});

const ir = (value) => ({ "a.ll": `define i32 @f() {\n  ret i32 ${value} ; done\n}\n` });
const irChange = () => repository(ir(1), ir(2));
onPage("so has LLVM IR", irChange, "show", async (reader) => {
  await reader.pick("edited");
  assert.deepEqual(await reader.texts(".came :is(.keyword, .literal, .comment)"), ["ret", "i32", "2", "; done"]);
});

onPage("an unused variable is marked as unreferenced, and a lock guard is not", project, "show", async (reader) => {
  await reader.pick("edited refresh");
  assert.deepEqual(await reader.texts(".new .definition"), ["refresh", "lock", "guard", "forgotten"]);
  assert.deepEqual(await reader.texts(".new .unreferenced"), ["refresh", "forgotten"]);
  await reader.click(".new .unreferenced", "forgotten");
  assert.match(await reader.text("#panel"), /nothing refers to it/);
});

const c = (value) => ({
  "a.c": `void drop(int *);\nint main(void) {\n  __attribute__((cleanup(drop))) int held = 1;\n  int idle = rand();\n  return ${value};\n}\n`,
});
const cChange = () => repository(c(1), c(2));
onPage("in C, only an attribute makes a guard", cChange, "show", async (reader) => {
  await reader.pick("edited");
  assert.deepEqual(await reader.texts(".new .definition"), ["main", "held", "idle"]);
  assert.deepEqual(await reader.texts(".new .unreferenced"), ["idle"]);
});

const STEPS =
  "  int sum = 0;\n  for (int i = 0; i < n; i++) sum += i * n;\n  if (sum > 99) sum = 99;\n  log_sum(sum, n);\n";
const twice = (name) => `int twice(int x) {\n  int ${name} = x;\n  return ${name} * 2;\n}\n`;
const extraction = () =>
  repository(
    { "a.c": `${twice("a")}int run(int n) {\n  start();\n${STEPS}  return finish(sum);\n}\n` },
    {
      "a.c": `${twice("b")}int total(int n) {\n${STEPS}  return sum;\n}\nint run(int n) {\n  start();\n  return finish(total(n));\n}\n`,
    },
  );
onPage("an extraction and a mechanical edit say what they are", extraction, "show", async (reader) => {
  await reader.pick("extracted");
  assert.match(await reader.text("main"), /^extracted function total[\s\S]*extracted from run/);
  await reader.pick("twice");
  assert.match(await reader.text("main"), /only locals have other names/);
});

onPage("hostile text stays text", project, "show", async (reader) => {
  await reader.pick("idle");
  const text = await reader.text("main");
  assert(text.includes('<b>"x.cc:1'), text);
  assert(text.includes("</script><img src=x onerror=alert(1)><!-- <U+001B>[31m<U+202E>"), text);
  await reader.paste("#entry=<img src=x>&uses=<img src=x>");
  assert.match(await reader.text("main"), /no entry <img src=x>/);
  assert.match(await reader.text("#panel"), /no symbol <img src=x>/);
  assert.equal(await reader.page.$("img"), null);
});

const folders = `diff --no-index "${EXAMPLES}/old" "${EXAMPLES}/new"`;
onPage("what changed outside symbols is listed too", project, folders, async (reader) => {
  await reader.pick("file net.h");
  assert.match(await reader.text("main"), /Added\s+#include host.h/);
});

const table = (value) => ({ "a.c": `int table[] = {\n${`  ${value},\n`.repeat(61_000)}};\nint small = ${value};\n` });
const hugeChange = () => repository(table(1), table(2));
onPage("code that has no room says so", hugeChange, "show", async (reader) => {
  assert.match(await reader.text("main"), /2 excerpts had no room/);
  await reader.pick("table");
  assert.match(await reader.text("main"), /6\d{4} lines not in this page/);
  await reader.pick("small");
  assert.deepEqual(await marks(reader, "main"), [["1"], ["2"]]);
});
