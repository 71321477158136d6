// Times one graph page in Chromium. graph.py runs this.

import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";

const { chromium } = createRequire(new URL("../../vscode-client/", import.meta.url))("playwright-core");
const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ viewport: { width: 1200, height: 720 } });

function report(what, times) {
  const at = (part) => times.toSorted((one, other) => one - other)[Math.floor(times.length * part)].toFixed(0);
  console.log(`${what}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms`);
}

/** Runs in the page. Sends one event for each frame, and gives the time from each frame to the next. */
async function frameTimes(gesture) {
  const [surface, find] = ["overview", "find"].map((id) => document.getElementById(id));
  const send = {
    pan: (step) => surface.dispatchEvent(new KeyboardEvent("keydown", { key: step % 8 < 4 ? "ArrowLeft" : "ArrowRight" })),
    zoom: (step) =>
      surface.dispatchEvent(new WheelEvent("wheel", { deltaY: step < 60 ? -35 : 35, clientX: 600, clientY: 360 })),
    search: (step) => Object.assign(find, { value: `entry ${step}` }).dispatchEvent(new Event("input")),
  }[gesture];
  const times = [];
  for (let step = 0, last = performance.now(); step < 120; step++) {
    send(step);
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    times.push(performance.now() - last);
    last = performance.now();
  }
  return times;
}

// The second frame after the page's script begins once the first picture is on screen.
await page.addInitScript(() => {
  window.firstPicture = new Promise((resolve) => {
    const twoFrames = () => requestAnimationFrame(() => requestAnimationFrame(() => resolve(performance.now())));
    addEventListener("DOMContentLoaded", twoFrames);
  });
});
const loads = [];
for (let run = 0; run < 5; run++) {
  await page.goto(process.argv[2]);
  loads.push(await page.evaluate(() => window.firstPicture));
}
report("First picture", loads);
report("A frame while panning, all in sight", await page.evaluate(frameTimes, "pan"));
report("A frame while zooming in and out", await page.evaluate(frameTimes, "zoom"));
await page.locator(".topic").first().click();
report("A frame while panning in one topic", await page.evaluate(frameTimes, "pan"));
report("A search, to its list", await page.evaluate(frameTimes, "search"));
await browser.close();
