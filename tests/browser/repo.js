// A throwaway repository, with the binary that $SYMDIFF names on its PATH.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

assert(process.env.SYMDIFF, "set SYMDIFF to the path of git-symdiff");
export const scratch = mkdtempSync(join(tmpdir(), "symdiff-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
writeFileSync(join(scratch, ".gitconfig"), "[user]\nname = Test\nemail = test@example.invalid\n");
const sealed = { PATH: `${dirname(process.env.SYMDIFF)}:${process.env.PATH}`, HOME: scratch, GIT_CONFIG_NOSYSTEM: "1" };

/** @type {(cwd: string, script: string, variables?: Record<string, string>) => {status: number | null, stdout: string, stderr: string}} */
export const attempt = (cwd, script, variables = {}) =>
  spawnSync("bash", ["-ec", script], { cwd, env: { ...sealed, ...variables }, encoding: "utf8" });

/** @type {(cwd: string, script: string, variables?: Record<string, string>) => string} */
export function run(cwd, script, variables) {
  const { status, stdout, stderr } = attempt(cwd, script, variables);
  assert.equal(status, 0, stderr);
  return stdout.trimEnd();
}

/** A commit for each set of files. */
export function repository(/** @type {Record<string, string>[]} */ ...commits) {
  const root = mkdtempSync(join(scratch, "repo-"));
  run(root, "git init -qb main");
  for (const files of commits) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
    run(root, "git add -A && git commit -qm change");
  }
  return root;
}
