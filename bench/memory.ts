// What the digest of 5,000 approved records costs at a conversation's start. Run: node bench/memory.ts
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { buildDigest } from "../src/memory/index.ts";
import { formatRecord } from "../src/memory/maaaw-format.ts";
import { approve } from "../src/trust/trust.ts";
import { interleave, makeScratch, median, milliseconds, quantile } from "./support.ts";

const RECORDS = 5000;
const ROUNDS = 21;
const DAY_MS = 24 * 60 * 60_000;

using scratch = makeScratch();
const scope = {
  caller: { env: scratch.env, cwd: scratch.workspace, platform: process.platform },
  root: scratch.workspace,
};
scratch.write("src/area7/cart.ts", "export {};\n");
scratch.git("add", ".");
scratch.git("commit", "-m", "Start");
scratch.write("src/area7/cart.ts", "export const total = 1;\n");

for (let at = 0; at < RECORDS; at++) {
  const id = `mem_${String(at).padStart(6, "0")}`;
  const name = `.agent/memory/records/${id}.md`;
  const body = `The tests of area ${at} need a seeded database. Without it they pass and check nothing. `.repeat(3);
  const topic = { title: `Seed area ${at} first`, tags: ["db", "tests"], paths: [`src/area${at % 500}/**`], body };
  const confirmedAt = Date.now() - (at % 90) * DAY_MS;
  const text = formatRecord(
    { id, type: "lesson", confidence: "medium", status: "active", confirmedAt, ...topic },
    "bench",
  );
  scratch.write(name, text);
  await approve(scope.caller, { path: join(scratch.workspace, name), text });
}
// The index does not rely on approvals that were given a moment ago.
await sleep(2100);

async function digest(): Promise<void> {
  if (!(await buildDigest(scope))?.includes("mem_000007")) throw new Error("The digest lacks its best record.");
}

const [first = []] = await interleave(1, [digest]);
const before = process.cpuUsage();
const [warm = []] = await interleave(ROUNDS, [digest]);
const { user, system } = process.cpuUsage(before);

console.log(`Digest of ${RECORDS} records, first reading: ${milliseconds(median(first))}`);
console.log(
  `Digest of ${RECORDS} records, warm: median ${milliseconds(median(warm))}, p95 ${milliseconds(quantile(warm, 0.95))}, ` +
    `CPU ${milliseconds((user + system) / 1000 / ROUNDS)} (target: 100 ms)`,
);
