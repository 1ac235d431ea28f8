// Hosts run each other's hook files, so one stop can fire once for each of Belay's entries. It must count once.
import * as z from "zod/mini";
import { ageOf } from "../guard/tidy.ts";
import type { Answer, HostId } from "../hosts/protocol.ts";
import { withLock } from "../store/lock.ts";
import { readState, writeState } from "../store/state-file.ts";
import { stateStem } from "./progress.ts";
import { verify, type Turn } from "./verify.ts";

const RECEIPT_LIFE_MS = 10_000;

const receiptFormat = {
  version: 1,
  schema: z.object({
    conversation: z.optional(z.string()),
    /** The entries that have had this answer. Two stops can have the same payload, so only these tell them apart. */
    entries: z.array(z.string()),
    answer: z.object({ kind: z.enum(["resume", "notice"]), text: z.string() }),
  }),
};

/** One oracle runs in a folder at a time. `registered` is the host whose hook entry fired. */
export function takeTurn(turn: Turn, registered: HostId): Promise<Answer> {
  const stem = stateStem(turn.caller, turn.folder);
  const path = `${stem}.answer`;
  const conversation = turn.conversation.id;

  async function answerOnce(): Promise<Answer> {
    const last = (ageOf(path) ?? Infinity) < RECEIPT_LIFE_MS ? readState(path, receiptFormat).value : undefined;
    const same = last && last.conversation === conversation && !last.entries.includes(registered) ? last : undefined;
    const answer = same?.answer ?? (await verify(turn));
    if (answer.kind === "resume" || answer.kind === "notice") {
      const entries = [...(same?.entries ?? []), registered];
      writeState(path, receiptFormat, { conversation, entries, answer }, { durable: false });
    }
    return answer;
  }

  return withLock(stem, answerOnce, { waitMs: turn.deadline - performance.now() });
}
