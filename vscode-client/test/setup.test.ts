/** Finding the server, on a machine that has no `memls` on PATH. */

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { Session, which } from "./session";
import { until } from "./workbench";

const STATUS = '[id$="memls.health"]';

void test("an untrusted workspace cannot choose the server, and no Python is explained", async (context) => {
  const session = new Session();
  context.after(() => session.close());
  session.memls("demo", "demo");
  const ran = `${session.scratch}/ran`;
  const own = session.write("server.sh", `#!/bin/sh\ntouch '${ran}'\nexec '${which("memls")}' "$@"\n`, 0o755);
  session.write(".vscode/settings.json", JSON.stringify({ "memls.server.path": own }));
  const ui = await session.open([], { trusted: false, settings: { "memls.server.python": "/no/python" } });

  await ui.step("untrusted", async () => {
    await until("the message", () => ui.errors.size);
    await ui.photograph("no-python");
    assert.match([...ui.errors].join("\n"), /^memls needs Python 3\.11 or later[^\n]*$/);
    assert.equal(existsSync(ran), false);
    await ui.command("Notifications: Clear All Notifications");
    await ui.gone(".notification-list-item");
    ui.errors.clear();

    await ui.command("Workspaces: Manage Workspace Trust");
    await ui
      .find(".workspace-trust-editor .monaco-button", /^Trust/)
      .first()
      .click();
    await ui.see(STATUS, /Memory\s+\d/);
    assert.equal(existsSync(ran), true);
  });
});

const skip = process.env.MEMLS_TEST_INSTALL !== "1" && "it downloads packages; set MEMLS_TEST_INSTALL=1";

void test("with no store it waits for a command, then installs the bundled server", { skip }, async (context) => {
  const session = new Session();
  context.after(() => session.close());
  session.write("docs/index.md", "# Not a store\n");
  const ui = await session.open([], { settings: { "memls.server.python": which("python3") } });

  await ui.step("install", async () => {
    await ui.open("docs/index.md");
    await ui.command("memls: Show Log");
    await ui.see(".output-view");
    assert.equal(await ui.find(".notification-list-item", "memls").count(), 0);

    await ui.command("memls: Create Store");
    await ui.see(".notification-list-item", "Install the bundled one");
    await ui.photograph("install");
    await ui.press("Install");
    await ui.find('.activitybar [aria-label^="Memory"]').first().waitFor({ timeout: 480_000 });

    await ui.command("memls: Create Store");
    await ui.choose("Which layout?", "agent");
    await ui.answer("folder", "memory");
    await ui.apply("Create");
    assert.match(session.read("memory/MEMORY.md"), /^# /);
    await ui.see(STATUS, "Memory");
  });
});
