import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { listJobs, startJob, waitForJob } from "../../src/bridge/index.ts";
import { writeFiles } from "../support/sandbox.js";
import { EVERYTHING, listen, overHttp, overStdio, project } from "./support.js";

const KIT = ".agent/kit.json";
const LISTED = { mcp: { writeModeClients: ["builder"] } };
const WRITE = { agent: "fake", mode: "implementation-worktree", task: "Make a file", execute: true };
const READ = { agent: "fake", task: "Review the cart", execute: true };
const FULL = { tier: "full", manifest: EVERYTHING };

async function runAsPerson({ caller }, id) {
  await startJob(caller, id, resolve("dist/hook.js"));
  return waitForJob(caller, id);
}

test("a write job takes an approved list, and a token that proves the name", async () => {
  const box = project({ [KIT]: JSON.stringify(LISTED) });
  const url = await listen(box);
  const builder = await overHttp(url, await box.tokenFor("builder", FULL));
  const other = await overHttp(url, await box.tokenFor("other", FULL), { name: "builder" });
  const DENIED = /^Write-mode jobs are denied to this client\. Use a read mode\.$/;
  await expect(builder.call("bridge_run", WRITE)).rejects.toThrow(DENIED);
  await box.approved(KIT, LISTED);
  await expect(other.call("bridge_run", WRITE)).rejects.toThrow(DENIED);
  expect(listJobs(box.caller, "all")).toEqual([]);

  const { id } = await builder.call("bridge_run", { ...WRITE, oracle: "test -f made.txt" });
  await waitForJob(box.caller, id);
  expect(await builder.call("bridge_result", { id })).toMatchObject({
    status: "done",
    oraclePassed: true,
    stat: expect.stringContaining("made.txt"),
  });
  expect(existsSync(join(box.workspace, "made.txt"))).toBe(false);
  for (const tool of ["bridge_status", "bridge_result", "bridge_cancel"])
    await expect(other.call(tool, { id })).rejects.toThrow(/no job/);
  expect(await (await overStdio(box, { name: "builder" })).call("bridge_status")).toEqual({ jobs: [] });

  writeFiles(box.workspace, { [KIT]: JSON.stringify({ mcp: { writeModeClients: ["builder", "other"] } }) });
  for (const client of [builder, other]) await expect(client.call("bridge_run", WRITE)).rejects.toThrow(DENIED);
});

test("a client that claims a listed name gets nothing run until the person starts the job", async () => {
  const box = project();
  await box.approved(KIT, LISTED);
  const { call } = await overStdio(box, { name: "builder" });
  const { id, status, note } = await call("bridge_run", WRITE);
  expect([status, note]).toEqual(["prepared", expect.stringContaining("only a claim")]);
  expect(box.git("worktree", "list").trim().split("\n")).toHaveLength(1);
  await expect(call("bridge_result", { id })).rejects.toThrow(/no result yet/);
  expect(await runAsPerson(box, id)).toMatchObject({ status: "done", changedFiles: 1, requestedBy: "mcp:builder" });
});

test("a read job gives no shell, and nothing runs without execute", async () => {
  const box = project();
  const { call } = await overHttp(await listen(box), await box.tokenFor("reviewer", FULL));
  await expect(call("bridge_run", { ...READ, oracle: "touch made.txt" })).rejects.toThrow(/takes no oracle/);
  await expect(call("bridge_run", { ...READ, allowRisky: true })).rejects.toThrow(/allowRisky/);
  expect((await call("bridge_run", { ...READ, execute: false, background: true })).status).toBe("prepared");
});

test("a worker does not read or do for a peer what the peer may not", async () => {
  const box = project();
  await box.approved(KIT, LISTED);
  const url = await listen(box);
  const narrow = { ...EVERYTHING, permissions: { filesystem: { read: ["*"], write: ["docs"] } } };
  const builder = await overHttp(url, await box.tokenFor("builder", { tier: "full", manifest: narrow }));
  expect(await builder.call("bridge_run", WRITE)).toMatchObject({
    status: "prepared",
    note: expect.stringContaining("manifest"),
  });

  const stranger = await overHttp(url, await box.tokenFor("stranger", { manifest: EVERYTHING }));
  const { id, status } = await stranger.call("bridge_run", READ);
  expect(status).toBe("prepared");
  await runAsPerson(box, id);
  expect(JSON.stringify(await stranger.call("bridge_result", { id }))).not.toContain("private self");
});

test("calls that come together cannot pass the limit on jobs", async () => {
  const box = project();
  const { call } = await overHttp(await listen(box), await box.tokenFor("reviewer", FULL));
  const tries = await Promise.allSettled(
    Array.from({ length: 22 }, () => call("bridge_run", { ...READ, execute: false })),
  );
  expect(tries.filter(({ status }) => status === "fulfilled")).toHaveLength(20);
});
