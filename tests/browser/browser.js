// Runs each test of the page in Chromium and in Firefox. Any console message or request fails it.

import assert from "node:assert/strict";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { run, scratch } from "./repo.js";

const LAUNCHES = {
  // Its sandbox does not start as root, which CI is.
  chromium: { browser: "chrome", args: ["--no-sandbox", "--disable-gpu", "--disable-quic"] },
  "firefox-esr": { browser: "firefox" },
};
const PATIENCE = 20_000;
const running = new Map();
after(async () => {
  for (const browser of running.values()) await (await browser).close();
});

export function launch(program, options = {}) {
  return puppeteer.launch({ ...LAUNCHES[program], executablePath: run(scratch, `command -v ${program}`), ...options });
}

/** Tries until it no longer throws. */
export async function eventually(attempt) {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(50);
    }
  }
}

/** Writes the page of a command, to a new file unless one is given. */
export function writePage(root, command, path = join(mkdtempSync(join(scratch, "page-")), "page.html")) {
  run(root, `git symdiff ${command} --format html > "${path}"`);
  return path;
}

/** What a reader does with a page, and what they see of it. */
export class Reader {
  constructor(page, path, program) {
    Object.assign(this, { page, path, program, url: pathToFileURL(path).href });
  }

  text(selector) {
    // biome-ignore lint/performance/useDomNodeTextContent: the tests are about what a reader sees
    return this.page.$eval(selector, (element) => element.innerText);
  }

  /** The texts of the matching elements that are in view. */
  texts(selector) {
    return this.page.$$eval(selector, (all) =>
      all.filter((one) => one.checkVisibility({ visibilityProperty: true })).map((one) => one.textContent),
    );
  }

  /** The first matching element in view, with just this text if one is given. */
  async find(selector, text) {
    const found = await this.page.evaluateHandle(
      (selector, text) =>
        [...document.querySelectorAll(selector)].find(
          (one) => one.checkVisibility({ visibilityProperty: true }) && (!text || one.textContent === text),
        ),
      selector,
      text ?? "",
    );
    assert(found.asElement(), `no ${selector} ${text ?? ""} is in view`);
    return found.asElement();
  }

  async click(selector, text, options) {
    await (await this.find(selector, text)).click(options);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** The names that the list shows for a filter. */
  async filter(words) {
    await this.press("/", "Backspace");
    await this.page.keyboard.type(words);
    await this.press("Escape");
    return this.page.$$eval("#list details[open] .item", (items) =>
      items.map((item) => item.querySelector(".qualifier").textContent + item.querySelector(".word").textContent),
    );
  }

  /** Opens the first entry that a filter finds. */
  async pick(words) {
    await this.filter(words);
    await this.click(".item a");
  }

  hash() {
    return this.page.evaluate(() => location.hash);
  }

  /** As pasting an address with this hash into the open tab. */
  async paste(hash) {
    await this.move((to) => {
      location.hash = to;
    }, hash);
  }

  /** As the browser's Back (-1) and Forward (1). */
  async travel(steps) {
    await this.move((by) => history.go(by), steps);
  }

  async move(act, argument) {
    await this.page.evaluate(() => {
      window.arrived = new Promise((resolve) => addEventListener("popstate", () => resolve(), { once: true }));
    });
    await this.page.evaluate(act, argument);
    await this.page.evaluate(() => window.arrived);
  }
}

/** `source` gives a repository. `drive` gets a `Reader` of the command's page, and the repository. */
export function onPage(name, source, command, drive) {
  for (const program of Object.keys(LAUNCHES)) {
    test(`${name} (${program})`, { timeout: 10 * PATIENCE }, async () => {
      if (!running.has(program)) running.set(program, launch(program));
      // A context of its own has its own storage.
      const context = await (await running.get(program)).createBrowserContext();
      try {
        const [root, page, noise] = [source(), await context.newPage(), []];
        const reader = new Reader(page, writePage(root, command), program);
        page.on("console", (message) => noise.push(message.text()));
        page.on("pageerror", (error) => noise.push(error.message));
        page.on("dialog", (dialog) => noise.push(dialog.message()));
        // Firefox also reports what it reads from an address itself, such as its font for markers.
        const isOwn = (url) => url.startsWith(reader.url) || url.startsWith("data:");
        page.on("request", (request) => isOwn(request.url()) || noise.push(request.url()));
        await page.setViewport({ width: 1400, height: 800 });
        await page.goto(reader.url);
        await drive(reader, root);
        assert.deepEqual(noise, []);
      } finally {
        await context.close();
      }
    });
  }
}
