import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import * as z from "zod/mini";
import { withLock } from "../../src/store/lock.ts";
import { readState, updateState, writeState } from "../../src/store/state-file.ts";
import { makeHome, modeOf, startProcess } from "./support.js";

const format = { version: 2, schema: z.object({ count: z.number() }) };
const increment = (state) => ({ count: (state?.count ?? 0) + 1 });

test.each([true, false])("state is private and comes back as written (durable: %s)", (durable) => {
  using home = makeHome();
  const path = join(home.belay, "deep", "state.json");
  expect(readState(path, format)).toEqual({ kind: "missing" });
  writeState(path, format, { count: 1 }, { durable });
  expect(readState(path, format)).toEqual({ kind: "ok", value: { count: 1 } });
  expect([path, dirname(path), home.belay].map(modeOf)).toEqual([0o600, 0o700, 0o700]);
  expect(readdirSync(dirname(path))).toEqual(["state.json"]);
});

test.each([
  ["", "damaged", "not valid JSON"],
  ["[]", "damaged", "no format version"],
  ['{"version":2,"count":"x"}', "damaged", '"count" is not valid'],
  ['{"version":3,"total":1}', "newer", "newer Belay"],
])("%j is %s, and an update leaves it alone", async (text, kind, cause) => {
  using home = makeHome({ "state.json": text });
  const path = home.file("state.json");
  expect(readState(path, format)).toEqual({ kind, problem: expect.stringContaining(cause) });
  await expect(updateState(path, format, increment)).rejects.toThrow(path);
  expect(readFileSync(path, "utf8")).toBe(text);
});

test("a file saved again on Windows still reads", () => {
  using home = makeHome();
  writeFileSync(home.file("s.json"), '\uFEFF{\r\n"version": 2,\r\n"count": 7\r\n}\r\n');
  expect(readState(home.file("s.json"), format).value).toEqual({ count: 7 });
});

test("a lock lets one caller in at a time, also after a failure", async () => {
  using home = makeHome();
  const path = home.file("state.json");
  await expect(withLock(path, () => Promise.reject(new Error("no")))).rejects.toThrow("no");
  const slowIncrement = async () => {
    const state = readState(path, format).value;
    await new Promise((resolve) => setTimeout(resolve, 1));
    writeState(path, format, increment(state), { durable: false });
  };
  await Promise.all(Array.from({ length: 20 }, () => withLock(path, slowIncrement)));
  expect(await updateState(path, format, increment)).toEqual({ count: 21 });
});

test("a living holder keeps the lock, and a killed one loses it", async () => {
  using home = makeHome();
  const hold = `await (await store("lock.ts")).withLock("x", () => new Promise(() => console.log("held")));`;
  const { child, ready, ended } = startProcess(home, hold);
  try {
    await ready;
    await expect(withLock(home.file("x"), () => "in", { waitMs: 1500 })).rejects.toThrow("x.lock");
  } finally {
    child.kill("SIGKILL");
  }
  await ended;
  expect(await withLock(home.file("x"), () => "in", { waitMs: 10_000 })).toBe("in");
});
