import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { cpSync, globSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { verifyLog } from "../../src/store/audit/verify.ts";
import { listSnapshots } from "../../src/undo/index.ts";
import { writeFiles } from "../support/sandbox.js";
import { buildDriver, makeWorkspace } from "./support.js";

const STRIDE = process.env.BELAY_SLOW_TESTS ? 1 : 4;
const TIMEOUT = 600_000;
const NAMES = ["d", "README.md"];

async function withEarlierSnapshot() {
  const box = makeWorkspace({ unsaved: { "d/a": "a", "d/big": randomBytes(300_000), "README.md": "staged" } });
  box.sh("ln -s a d/link; git add README.md");
  const state = () => [box.tree(), box.git("ls-files", "--stage")];
  return { ...box, state, first: state(), id: await box.save(NAMES, { index: true }) };
}

/** From the same start each time, kills the task at one change to the disk after another, until it gets through. */
async function killEverywhere(box, task, value, check) {
  const driver = buildDriver(box.temp);
  const start = join(box.temp, "start");
  const exactly = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true };
  cpSync(box.home, start, exactly);
  for (let point = 1; ; point += STRIDE) {
    const options = { cwd: box.workspace, env: { ...box.env, KILL_AT: String(point) }, encoding: "utf8" };
    const { signal, status, stderr } = spawnSync(process.execPath, [driver, task, JSON.stringify(value)], options);
    expect(signal ?? status, stderr).toBeOneOf(["SIGKILL", 0]);
    // Spares the second for which a dead process's lock is respected.
    for (const ticket of globSync(".belay/**/*.lock/*", { cwd: box.home })) utimesSync(join(box.home, ticket), 0, 0);
    await check();
    if (!signal) return point;
    rmSync(box.home, { recursive: true });
    cpSync(start, box.home, exactly);
  }
}

test("a killed snapshot is whole or absent, and the earlier one stays usable", { timeout: TIMEOUT }, async () => {
  using box = await withEarlierSnapshot();
  writeFiles(box.workspace, { "d/big": randomBytes(300_000), "README.md": "second" });
  box.git("add", "README.md");
  const second = box.state();
  const points = await killEverywhere(box, "snapshot", box.atRisk(NAMES, { index: true }), async () => {
    const [{ id }] = listSnapshots(box.caller);
    const again = await box.save(NAMES, { index: true });
    for (const snapshot of new Set([id, again, box.id])) {
      box.sh("rm -r d; git reset --hard");
      await box.undo(snapshot);
      expect(box.state()).toEqual(snapshot === box.id ? box.first : second);
    }
  });
  expect(points).toBeGreaterThan(15);
});

test("a killed restore loses no newer work, and can be repeated", { timeout: TIMEOUT }, async () => {
  using box = await withEarlierSnapshot();
  box.sh("rm -r d; git reset --hard; echo newer > README.md");
  const points = await killEverywhere(box, "restore", box.id, async () => {
    expect(box.read("README.md")).toBeOneOf(["newer\n", "staged"]);
    await box.undo(box.id);
    expect(box.state()).toEqual(box.first);
    expect((await verifyLog(box.caller)).problems).toEqual([]);
    await box.undo([...listSnapshots(box.caller)].findLast(({ kind }) => kind === "restore").id);
    expect(box.read("README.md")).toBe("newer\n");
  });
  expect(points).toBeGreaterThan(30);
});

test("a killed sweep leaves what is kept usable", { timeout: TIMEOUT }, async () => {
  using box = await withEarlierSnapshot();
  writeFiles(box.store, { "blobs/unused": "x", "blobs/left.draft": "y" });
  for (const blob of globSync("blobs/*", { cwd: box.store })) utimesSync(join(box.store, blob), 1, 1);
  box.sh("rm -r d; git reset --hard");
  await killEverywhere(box, "sweep", null, async () => {
    await box.undo(box.id);
    expect(box.state()).toEqual(box.first);
  });
  expect(globSync("blobs/{unused,left}*", { cwd: box.store })).toEqual([]);
});
