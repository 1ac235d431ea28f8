import { readSync, writeSync } from "node:fs";
import { answerHook } from "../guard/answer.ts";
import { PAYLOAD_LIMIT_BYTES, type HostId } from "../hosts/protocol.ts";
import { thisProcess } from "../store/caller.ts";
import { errorCode } from "../store/errors.ts";

const CHUNK_BYTES = 64 * 1024;

/** Node's streams take longer to load than a verdict takes. A host may have left its pipe non-blocking. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      // Windows reports a pipe's end as an error.
      if (errorCode(error) === "EOF") return 0;
      if (errorCode(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Reads to the end, so that the host's write does not fail, but keeps little more than the limit. */
function readPayload(): Buffer {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  const kept: Buffer[] = [];
  for (let total = 0, size; (size = whenReady(() => readSync(0, chunk))) > 0; total += size) {
    if (total <= PAYLOAD_LIMIT_BYTES) kept.push(Buffer.from(chunk.subarray(0, size)));
  }
  return Buffer.concat(kept);
}

function writeAll(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length;) done += whenReady(() => writeSync(descriptor, bytes, done));
}

/** Answers the payload on stdin, and gives the code to exit with at once. */
export async function runHook(host: HostId, hookProgram: string): Promise<number> {
  const parent = process.ppid;
  const options = { hookProgram, startedAt: 0, isAbandoned: () => process.ppid !== parent };
  const output = await answerHook(host, readPayload(), thisProcess(), options);
  writeAll(1, output?.stdout ?? "");
  writeAll(2, output?.stderr ?? "");
  return output?.exitCode ?? 0;
}
