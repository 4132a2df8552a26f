// A small library, and a commit that changes it in every way that the page must show.

import { repository, run } from "./repo.js";

const HOSTILE = "</script><img src=x onerror=alert(1)><!-- \u001b[31m\u202e";
export const SUBJECT = "Scale areas, and give the canvas a <b>brush</b>";

/** `pick` gives the first of its texts for the old side, and the second for the new one. */
function files(pick) {
  const scale = pick("", "int scale");
  const blend = `int blend(int red,\n  int green,\n  int blue,\n  int alpha,\n  int mode,\n  ${pick("int", "Tile")} flags)`;
  const clamp = `int clamp(int value) { return value > ${pick("99", "255")}; }\n`;
  return {
    "include/shape.h": `#pragma once
struct Shape {
  virtual int area(${scale}) const { return 0; }
};
struct Square : Shape {
  int area(${scale}) const override { return 1; }
};
struct Tile : Square {
  int area(${scale}) const override { return 2; }
};
int measure(const Shape &shape);
void draw(int);
void draw(char *);
${blend};
#define EQUALITY(type) ${pick("Tile", "bool")} operator==(type left, type right);
EQUALITY(Shape)
`,
    "shape.cc": `#include "include/shape.h"
int measure(const Shape &shape) {
  draw(${pick("0", "100")});
${"  draw(1);\n".repeat(60)}  draw(from_elsewhere());
  /* é😀 */ return shape.${pick("area()", "area(2)")};
}
${blend} { return red; }
`,
    "main.cc": '#include "include/shape.h"\n// Starts here.\nint main() { return Shape().area(); }\n',
    "canvas.h": `#pragma once
${pick("struct Easel {\n  int tilt_angle;\n};\n", "")}int ${pick("DeleteDir", "RemoveDir")}(const char *path);
int paint(${pick("short", "int")} colour);
int paint(${pick("char", "const char")} *name);
struct Guard {
  ~Guard();
};
void log_line(const char *);
#define say log_line
`,
    "canvas.cc": `#include "canvas.h"
#include <mutex>
std::mutex mutex;
int ${pick("DeleteDir", "RemoveDir")}(const char *path) { return path[0] + path[1] + path[2]; }
int paint(${pick("short", "int")} colour) { return colour; }
int paint(${pick("char", "const char")} *name) { return *name; }
${clamp}int refresh() {
  std::lock_guard<std::mutex> lock(mutex);
  Guard guard;
  int forgotten = 0;
  /* A comment
     of two lines. */
  say("refreshing");
  log_line("twice");
  return ${pick("DeleteDir", "RemoveDir")}("cache") + ${pick("paint(1)", "clamp(1)")};
}
`,
    "dist/all.cc": `// @generated\n${clamp}int only_in_the_copy = ${pick("1", "2")};\n`,
    ...pick({}, { '<b>"x.cc': `const char *idle = "${HOSTILE}";\n` }),
  };
}

/** A new repository, in a folder called `sketch`. */
export function freshProject() {
  const root = repository(
    files((old) => old),
    files((_, now) => now),
  );
  run(root, `git commit -q --amend -m '${SUBJECT}' && git clone -q . sketch`);
  return `${root}/sketch`;
}

let shared;
/** For the tests that do not change it. */
export function project() {
  shared ??= freshProject();
  return shared;
}
