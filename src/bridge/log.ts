// A worker's output, redacted before it is stored.
import { appendFileSync, closeSync, fstatSync, openSync, readSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import * as z from "zod/mini";
import { jobFile } from "../manifest/job-terms.ts";
import type { Caller } from "../store/caller.ts";
import { unlessMissing } from "../store/errors.ts";
import type { Redactor } from "../store/redact/redactor.ts";
import { FILES } from "./record.ts";

const MAX_LOG = 16 * 2 ** 20;
const MAX_LINE = 2 ** 20;

const block = z.object({
  text: z.optional(z.string()),
  name: z.optional(z.string()),
  input: z.optional(z.unknown()),
  content: z.optional(z.unknown()),
});
const claudeEvent = z.object({
  type: z.string(),
  session_id: z.string(),
  result: z.optional(z.string()),
  message: z.optional(z.object({ content: z.array(block) })),
});

function eventIn(line: string): z.infer<typeof claudeEvent> | undefined {
  try {
    return line.startsWith("{") ? claudeEvent.safeParse(JSON.parse(line)).data : undefined;
  } catch {
    return undefined;
  }
}

/** Claude Code shows its progress only as JSON events. */
function readable(line: string): string {
  const event = eventIn(line);
  if (!event) return line;
  const parts = (event.message?.content ?? []).map(({ text, name, input, content }) =>
    name ? `> ${name} ${JSON.stringify(input)}` : (text ?? (typeof content === "string" ? content : "")),
  );
  return parts.map((part) => part && `${part}\n`).join("");
}

export const finalAnswer = (stdout: string): string =>
  stdout
    .split("\n")
    .map(eventIn)
    .findLast((event) => event?.type === "result")?.result ?? stdout;

export interface JobLog {
  write(chunk: string, stream: "stdout" | "stderr"): void;
  /** Ends what the streams left open, and adds a line of Belay's own. */
  say(line: string): void;
}

export function openLog(caller: Caller, id: string, redactor: Redactor): JobLog {
  const path = jobFile(caller, id, FILES.log);
  const pending = { stdout: "", stderr: "" };
  let size = 0;
  const append = (text: string): void =>
    appendFileSync(path, redactor.text(stripVTControlCharacters(text)), { mode: 0o600 });
  function store(text: string): void {
    if (text === "" || size > MAX_LOG) return;
    size += text.length;
    append(
      size > MAX_LOG
        ? "[belay] The log has reached its limit of 16 MiB. The job goes on.\n"
        : text
            .split(/(?<=\n)/)
            .map(readable)
            .join(""),
    );
  }
  return {
    write(chunk, stream) {
      // A secret can straddle two chunks, and a private key several lines, so only whole ones are stored.
      const text = pending[stream] + chunk;
      const key = /^-----BEGIN [A-Z ]*PRIVATE KEY/m.exec(text.slice(text.lastIndexOf("-----END") + 1));
      const whole = text.lastIndexOf("\n", key ? text.lastIndexOf(key[0]) : undefined) + 1;
      const end = text.length - whole > MAX_LINE ? text.length : whole;
      store(text.slice(0, end));
      pending[stream] = text.slice(end);
    },
    say(line) {
      for (const stream of ["stdout", "stderr"] as const) {
        store(pending[stream] && `${pending[stream]}\n`);
        pending[stream] = "";
      }
      append(`[belay] ${line}\n`);
    },
  };
}

/** The log from a byte on. Pass `end` next time to follow it. */
export function readJobLog(caller: Caller, id: string, from = 0): { text: string; end: number } {
  const file = unlessMissing(() => openSync(jobFile(caller, id, FILES.log), "r"));
  if (file === undefined) return { text: "", end: from };
  try {
    const bytes = Buffer.alloc(Math.max(0, fstatSync(file).size - from));
    const size = readSync(file, bytes, 0, bytes.length, from);
    return { text: bytes.toString("utf8", 0, size), end: from + size };
  } finally {
    closeSync(file);
  }
}
