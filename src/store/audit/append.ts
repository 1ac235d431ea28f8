import { appendFileSync, readFileSync, rmSync, truncateSync } from "node:fs";
import type { Caller } from "../caller.ts";
import { withLock } from "../lock.ts";
import { makePrivateFolder } from "../private-files.ts";
import { readState, writeState } from "../state-file.ts";
import * as chain from "./chain.ts";
import type { AuditEntry } from "./entry.ts";

interface Rotation {
  readonly segmentBytes: number;
  readonly segments: number;
}

const ROTATION: Rotation = { segmentBytes: 2 ** 20, segments: 128 };
const NEWLINE = 0x0a;

type Fields = Omit<AuditEntry, "seq" | "time">;

/** Ends the file on a whole line, as a writer that was killed may not have, and gives its size and its last link. */
function mendTail(path: string): { size: number; last?: chain.Link } {
  const bytes = readFileSync(path);
  const size = bytes.lastIndexOf(NEWLINE) + 1;
  if (size < bytes.length) {
    const whole = chain.openLine(bytes.toString("utf8", size));
    if (whole) {
      appendFileSync(path, "\n");
      return { size: bytes.length + 1, last: whole };
    }
    truncateSync(path, size);
  }
  if (size < 2) return { size };
  return { size, last: chain.openLine(bytes.toString("utf8", bytes.lastIndexOf(NEWLINE, size - 2) + 1, size - 1)) };
}

/** Mends the newest file, and takes it off the list if that leaves nothing in it. */
function findTail(segments: chain.Segment[]): ReturnType<typeof mendTail> | undefined {
  for (let newest; (newest = segments.at(-1)); segments.pop()) {
    const tail = mendTail(newest.path);
    if (tail.size > 0) return tail;
    rmSync(newest.path);
  }
  return undefined;
}

/** Adds one entry that is already redacted. */
export function appendEntry(caller: Caller, fields: Fields, rotation = ROTATION): Promise<AuditEntry> {
  return withLock(chain.logFolder(caller), () => {
    const head = readState(chain.headPath(caller), chain.headFormat);
    if (head.kind === "newer") throw new Error(head.problem);
    makePrivateFolder(chain.logFolder(caller));
    const segments = chain.listSegments(caller);
    const tail = findTail(segments);
    const newest = segments.at(-1);
    const isNew = head.kind === "missing" && !newest;
    // A head from the start means that a log without one has always been tampered with, never just interrupted.
    if (isNew) writeState(chain.headPath(caller), chain.headFormat, { ...chain.START, first: 1 });

    // The log runs ahead of its head when a writer died between the two. When it is behind, entries were cut off:
    // going on from the head keeps that gap in the chain for good.
    const known = head.value ?? chain.START;
    let link: chain.Link = tail?.last && tail.last.seq > known.seq ? tail.last : known;
    const segment =
      newest && tail && tail.size < rotation.segmentBytes ? newest : chain.segmentFrom(caller, link.seq + 1);
    if (segment !== newest) segments.push(segment);

    const time = new Date().toISOString();
    const lostHead: Fields = { kind: "tamper", outcome: "failed", summary: `The log's head was ${head.kind}` };
    for (const entry of head.value || isNew ? [fields] : [lostHead, fields]) {
      const sealed = chain.sealLine({ time, ...entry }, link);
      appendFileSync(segment.path, `${sealed.line}\n`, { mode: 0o600, flush: true });
      link = sealed;
    }

    const expired = segments.splice(0, segments.length - rotation.segments);
    const first = (expired.length > 0 ? undefined : head.value?.first) ?? segments[0]?.first ?? 1;
    writeState(chain.headPath(caller), chain.headFormat, { seq: link.seq, hash: link.hash, first });
    for (const { path } of expired) rmSync(path, { force: true });
    return { seq: link.seq, time, ...fields };
  });
}
