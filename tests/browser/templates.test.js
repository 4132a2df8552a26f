// Runs the scripts of the CI templates in shallow clones, as the services would.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { attempt, repository, run, scratch } from "./repo.js";

const template = (/** @type {string} */ name) =>
  parse(readFileSync(new URL(`../../hooks/${name}`, import.meta.url), "utf8"));
const read = (/** @type {string[]} */ ...path) => readFileSync(join(...path), "utf8");
const origin = repository(
  { "a.h": "int gone(void);\n", "a.c": '#include "a.h"\nint main(void) { return gone(); }\n' },
  { "a.h": "\n" },
  { "b.c": "int other;\n" },
);
const base = run(origin, "git rev-parse HEAD~2");

test("the GitHub workflow works on a merge with two commits of history", () => {
  const { steps } = template("github-workflow.yml").jobs.review;
  const script = (/** @type {string} */ name) =>
    steps.find((/** @type {{name: string}} */ step) => step.name === name).run;
  run(origin, `git branch merge "$(git commit-tree 'HEAD^{tree}' -p ${base} -p HEAD -m merge)"`);
  run(scratch, `git clone -q --depth ${steps[0].with["fetch-depth"]} -b merge "file://${origin}" github`);
  const clone = join(scratch, "github");
  run(clone, script("Review"), {
    GITHUB_SERVER_URL: "https://example.invalid",
    GITHUB_REPOSITORY: "o/r",
    GITHUB_SHA: "abc",
    GITHUB_STEP_SUMMARY: join(scratch, "summary"),
    RUNNER_TEMP: scratch,
  });
  assert(read(scratch, "summary").includes("(https://example.invalid/o/r/blob/abc/a.c#L2)"));
  assert.match(read(scratch, "symdiff.html"), /^<!DOCTYPE html>/);
  const checked = attempt(clone, script("Check"));
  assert.equal(checked.status, 1);
  assert.match(checked.stdout, /^::error file=a.c,line=2,/);
});

test("the GitLab job fetches a base that its clone lacks", () => {
  const { script, artifacts } = template("gitlab-job.yml").symdiff;
  run(scratch, `git clone -q --depth 1 "file://${origin}" gitlab`);
  const clone = join(scratch, "gitlab");
  const ran = attempt(clone, script.join("\n"), {
    CI_MERGE_REQUEST_DIFF_BASE_SHA: base,
    CI_PROJECT_URL: "https://example.invalid/o/r",
    CI_COMMIT_SHA: "abc",
  });
  assert.equal(ran.status, 1, ran.stderr);
  assert.equal(JSON.parse(read(clone, artifacts.reports.codequality))[0].check_name, "dangling-reference");
  for (const path of artifacts.paths) assert.match(read(clone, path), /gone/);
});
