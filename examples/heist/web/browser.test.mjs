// Plays the wasm build in headless Chromium. The game tells its state through the body's data attributes.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";

const scratch = mkdtempSync(join(tmpdir(), "heist"));
let server, browser, url;

before(async () => {
  const binary = join(scratch, "web");
  execFileSync("go", ["build", "-o", binary, "."], { stdio: "inherit" });
  server = spawn(binary, ["-http", "127.0.0.1:0"], { stdio: ["ignore", "inherit", "pipe"] });
  for await (const line of createInterface({ input: server.stderr })) {
    console.log(line);
    if ((url = line.match(/^play at (.*)/)?.[1])) break;
  }
  assert.ok(url, "the server stopped");
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--enable-unsafe-swiftshader"],
  });
});

after(async () => {
  await browser?.close();
  server?.kill();
  rmSync(scratch, { recursive: true });
});

async function newPage(t) {
  const page = await browser.newPage({ viewport: { width: 480, height: 270 } });
  page.setDefaultTimeout(120_000);
  t.after(() => page.close());
  return page;
}

const state = (page) => page.evaluate(() => ({ ...document.body.dataset }));

// until waits for a condition, written over `game`, the attributes.
const until = (page, condition) => page.waitForFunction(`(game => ${condition})(document.body.dataset)`);

// hold keeps a key down until a condition holds, since a slow machine may miss a tap.
async function hold(page, key, condition) {
  await page.keyboard.down(key);
  await until(page, condition);
  await page.keyboard.up(key);
}

test("skip the opening, walk, rewind, pause, and load a save on a new page", async (t) => {
  const page = await newPage(t);
  await page.goto(url);
  await until(page, "game.letterbox == 1");
  await hold(page, "Enter", "game.letterbox == 0");
  const start = await state(page);
  assert.ok(start.clock < 10, "the opening was not skipped");

  await hold(page, "d", `game.thief > ${+start.thief + 0.5}`);
  const walked = await state(page);
  await hold(page, "r", `game.thief == ${start.thief}`);
  assert.ok(+(await state(page)).thief < +walked.thief);

  await hold(page, "Escape", "game.paused == 'true'");
  const paused = await state(page);
  await hold(page, "k", "game.notice == 'Saved'");
  await until(page, "game.notice == ''");
  assert.equal((await state(page)).clock, paused.clock, "the world ran under the menu");

  await page.reload();
  await until(page, "game.letterbox == 1 && game.paused == 'false'");
  await hold(page, "l", "game.notice == 'Loaded'");
  const loaded = await state(page);
  assert.deepEqual([loaded.clock, loaded.thief, loaded.paused], [paused.clock, paused.thief, "true"]);
  await hold(page, "Escape", `game.clock > ${paused.clock}`);
});

test("a failed download is explained", async (t) => {
  const page = await newPage(t);
  await page.route("**/heist.wasm", (route) => route.fulfill({ status: 404 }));
  await page.goto(url);
  await page.getByText("The game could not be loaded").waitFor();
});
