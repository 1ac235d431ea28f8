import { randomBytes } from "node:crypto";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { takeCheckpoint } from "../../src/undo/checkpoint.ts";
import { listSnapshots } from "../../src/undo/index.ts";
import { isSweepDue, sweep } from "../../src/undo/retention.ts";
import { writeFiles } from "../support/sandbox.js";
import { makeWorkspace, soon } from "./support.js";

const HOUR = 3_600_000;
const ids = (box) => [...listSnapshots(box.caller)].map(({ id }) => id);
const storedBytes = ({ store }) =>
  readdirSync(join(store, "blobs")).reduce((sum, name) => sum + statSync(join(store, "blobs", name)).size, 0);
const wait = (hours) => vi.setSystemTime(Date.now() + hours * HOUR);

afterEach(() => vi.useRealTimers());

test("a snapshot goes after 14 days, and content that a newer one shares stays", async () => {
  using box = makeWorkspace({ committed: null, unsaved: { old: randomBytes(50_000), shared: "s" } });
  await box.save(["old", "shared"]);
  expect(isSweepDue(box.caller)).toBe(false);
  wait(13 * 24);
  const newer = await box.save(["shared"]);
  expect(isSweepDue(box.caller)).toBe(true);
  await sweep(box.caller);
  expect(ids(box)).toHaveLength(2);
  wait(25);
  await sweep(box.caller);
  expect(ids(box)).toEqual([newer]);
  expect(storedBytes(box)).toBeLessThan(5000);
  box.sh("rm shared");
  await box.undo(newer);
  expect(box.read("shared")).toBe("s");
});

test("past the size limit the oldest go, and checkpoints push out no loss", async () => {
  using box = makeWorkspace({ committed: null });
  writeFiles(box.home, { ".belay/undo.json": '{ "keepMegabytes": 1 }' });
  const taken = [];
  for (const kind of ["loss", "loss", "loss", "checkpoint", "checkpoint"]) {
    writeFileSync(box.at("f"), randomBytes(kind === "loss" ? 400_000 : 200_000));
    const request = { title: "", deadline: soon() };
    taken.push(kind === "loss" ? await box.save(["f"]) : (await takeCheckpoint(box.scope, request)).id);
  }
  wait(0.1);
  await sweep(box.caller);
  expect(ids(box)).toEqual([taken[4], taken[2], taken[1]]);
  expect(storedBytes(box)).toBeLessThan(1 << 20);
});

test("older checkpoints thin out to one an hour, and the start stays", async () => {
  using box = makeWorkspace({ committed: null });
  vi.setSystemTime(Math.ceil(Date.now() / HOUR) * HOUR);
  const taken = [];
  for (const start of [true, false, false, false]) {
    wait(0.1);
    taken.push((await takeCheckpoint(box.scope, { title: "", conversation: "c", start, deadline: soon() })).id);
  }
  wait(2);
  await sweep(box.caller);
  expect(ids(box)).toEqual([taken[3], taken[0]]);
});

test("nothing is removed from a store that a newer Belay shares", async () => {
  using box = makeWorkspace({ committed: null, unsaved: { a: "a" } });
  const id = await box.save(["a"]);
  writeFiles(box.store, { "snapshots/zzzzzzzzzzzz.json": '{ "version": 2 }', "blobs/theirs": "x" });
  const bytes = storedBytes(box);
  wait(15 * 24);
  await sweep(box.caller);
  expect([ids(box), storedBytes(box)]).toEqual([[id], bytes]);
});
