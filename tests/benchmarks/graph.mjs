// Times one graph page in Chromium. graph.py runs this.

import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";

const { chromium } = createRequire(new URL("../../vscode-client/", import.meta.url))("playwright-core");
const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ viewport: { width: 1200, height: 720 } });

const metrics = await page.context().newCDPSession(page);
await metrics.send("Performance.enable", { timeDomain: "threadTicks" });

/** The processor time of the page's main thread. Other work on the machine hardly changes it. */
async function busyMilliseconds() {
  return 1000 * (await metrics.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value;
}

function report(what, times, busy) {
  const at = (part) => times.toSorted((one, other) => one - other)[Math.floor(times.length * part)].toFixed(0);
  const each = (busy / times.length).toFixed(0);
  console.log(`${what}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, ${each} ms of processor time`);
}

async function measure(what, gesture) {
  const before = await busyMilliseconds();
  const times = await page.evaluate(frameTimes, gesture);
  report(what, times, (await busyMilliseconds()) - before);
}

/** Runs in the page. Sends one event for each frame, and gives the time from each frame to the next. */
async function frameTimes(gesture) {
  const [surface, find] = ["overview", "find"].map((id) => document.getElementById(id));
  const send = {
    pan: (step) =>
      surface.dispatchEvent(new KeyboardEvent("keydown", { key: step % 8 < 4 ? "ArrowLeft" : "ArrowRight" })),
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
let busy = 0;
for (let run = 0; run < 5; run++) {
  await page.goto(process.argv[2]);
  loads.push(await page.evaluate(() => window.firstPicture));
  busy += await busyMilliseconds();
}
report("First picture", loads, busy);
await measure("A frame while panning, all in sight", "pan");
await measure("A frame while zooming in and out", "zoom");
await page.locator(".topic").first().click();
await measure("A frame while panning in one topic", "pan");
await measure("A search, to its list", "search");
await browser.close();
