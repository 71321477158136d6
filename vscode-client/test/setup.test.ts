/** Finding the server, on a machine that has no `memls` on PATH. */

import assert from "node:assert/strict";
import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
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

/** As Python, it does what the file `mode` says: use the real one with no packages to find, hang in pip, or succeed. */
function standInPython(scratch: string): string {
  return `#!/bin/sh
mode=$(cat '${scratch}/mode')
case "$mode $3" in
  "slow venv" | "good venv") mkdir -p "$4/bin" && cp "$0" "$4/bin/python" ;;
  "slow pip") ln -s '${which("memls")}' "$(dirname "$0")/memls"; sleep 600 & echo $! > '${scratch}/pip'; wait ;;
  "good pip") ln -s '${which("memls")}' "$(dirname "$0")/memls" ;;
  *" venv") '${which("python3")}' "$@" && printf '[global]\\nno-index = true\\n' > "$4/pip.conf" ;;
  *) exec '${which("python3")}' "$@" ;;
esac
`;
}

void test("in Restricted Mode, a store that appears leads to an install that fails, is cancelled and works", async (context) => {
  const session = new Session();
  context.after(() => session.close());
  session.write("README.md", "# No memory yet\n");
  session.memls("demo", "elsewhere");
  session.write("../mode", "real");
  const python = session.write("../python", standInPython(session.scratch), 0o755);
  const ui = await session.open([], { trusted: false, settings: { "memls.server.python": python } });
  const environments = () => readdirSync(`${session.scratch}/data/User/globalStorage/memls.memls`);

  await ui.step("install", async () => {
    await session.activation();
    assert.equal(await ui.find(STATUS).count(), 0);
    // Moved in whole, so that only the folder is announced.
    renameSync(`${session.scratch}/elsewhere/memory`, `${session.project}/memory`);
    await ui.see(".notification-list-item", "Install the bundled one");
    await ui.press("Install");
    await ui.see(".notification-list-item", /could not be installed.*No matching distribution/);
    await ui.photograph("install-failed");
    assert.deepEqual(environments(), []);

    session.write("../mode", "slow");
    await ui.press("Try Again");
    await ui.gone(".notification-list-item", "could not be installed");
    ui.errors.clear();
    const pip = await until("pip to start", () => Number(session.read("../pip")));
    await ui.see(".notification-list-item", "downloading its dependencies");
    await ui.photograph("installing");
    await ui.press("Cancel");
    await ui.see(".notification-list-item", "The install was cancelled");
    assert.deepEqual(environments(), []);
    await until("what pip started to end", () => !/^\d+ \(sleep\) [^Z]/.test(session.read(`/proc/${pip}/stat`)));

    session.write("../mode", "good");
    await ui.press("Try Again");
    await ui.see(STATUS, /Memory\s+\d/);
    await ui.open("memory/deploy.md");
    await ui.see(".squiggly-error");
    await ui.see(".statusbar-item", "Restricted Mode");
  });
});

void test("it tries each Python outside the project, and builds a broken environment again", async (context) => {
  const session = new Session();
  context.after(() => session.close());
  session.memls("demo", "demo");
  session.write("../mode", "good");
  session.write(".venv/bin/python3", `#!/bin/sh\ntouch '${session.scratch}/ran'\n`, 0o755);
  session.write("../first/python3", '#!/bin/sh\n[ "$2" = -c ] && echo other\n', 0o755);
  session.write("../second/python3", standInPython(session.scratch), 0o755);
  const ui = await session.open(["demo/.venv/bin", "first", "second"].map((name) => `${session.scratch}/${name}`));
  const storage = `${session.scratch}/data/User/globalStorage/memls.memls`;

  await ui.step("next-python", async () => {
    await ui.see(".notification-list-item", "Install the bundled one");
    await ui.press("Install");
    await ui.see(STATUS, /Memory\s+\d/);
    assert.equal(existsSync(`${session.scratch}/ran`), false);

    const [broken = ""] = readdirSync(storage);
    rmSync(`${storage}/${broken}/bin/memls`);
    session.write(`${storage}/${broken}/bin/memls`, "#!/bin/sh\necho No module named memls; exit 1\n", 0o755);
    await ui.command("memls: Restart Server");
    await until("a new environment", () =>
      readdirSync(storage).some((name) => name !== broken && existsSync(`${storage}/${name}/installed`)),
    );
    await ui.see(STATUS, /Memory\s+\d/);
    assert.equal(readdirSync(storage).length, 1);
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
    await session.activation();
    assert.equal(await ui.find(".notification-list-item", "memls").count(), 0);

    await ui.command("memls: Create Store");
    await ui.see(".notification-list-item", "Install the bundled one");
    await ui.photograph("install");
    await ui.press("Install");
    await ui.find(STATUS).waitFor({ state: "hidden", timeout: 480_000 });

    await ui.command("memls: Create Store");
    await ui.choose("Which layout?", "agent");
    await ui.answer("folder", "memory");
    await ui.apply("Create");
    assert.match(session.read("memory/MEMORY.md"), /^# /);
    await ui.see(STATUS, "Memory");
  });
});
