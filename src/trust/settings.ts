import { lstatSync } from "node:fs";
import { join } from "node:path";
import { getNodeValue, visit } from "jsonc-parser";
import * as z from "zod/mini";
import { parseJsonc } from "../setup/jsonc.ts";
import type { Caller } from "../store/caller.ts";
import { errorMessage, unlessMissing } from "../store/errors.ts";
import { liesIn } from "../store/real-path.ts";
import { readSubject, standingOf, type Subject } from "./trust.ts";

/** The last of two would silently win, while the person approving the file may have read the first. */
function rejectRepeatedKeys(text: string): void {
  const objects: Set<string>[] = [];
  visit(text, {
    onObjectBegin: () => void objects.push(new Set()),
    onObjectEnd: () => objects.pop(),
    onObjectProperty(key, _offset, _length, line) {
      if (objects.at(-1)?.has(key)) throw new Error(`line ${line + 1} repeats a field`);
      objects.at(-1)?.add(key);
    },
  });
}

/** Reads JSON with comments. An empty file is an empty object. The error names the file and the field. */
export function parseSettings<T>({ path, text }: Subject, schema: z.ZodMiniType<T>): T {
  try {
    const root = parseJsonc(text);
    rejectRepeatedKeys(text);
    const parsed = z.safeParse(schema, root ? getNodeValue(root) : {});
    if (parsed.success) return parsed.data;
    const [issue] = parsed.error.issues;
    if (issue?.code === "unrecognized_keys") throw new Error(`${JSON.stringify(issue.keys[0])} is not a known field`);
    const fault = issue?.code === "invalid_type" ? `must be of type ${issue.expected}` : issue?.message;
    throw new Error(`${issue?.path.join(".") || "it"} ${fault}`);
  } catch (cause) {
    throw new Error(`${path} cannot be used: ${errorMessage(cause).replace(/\.$/, "")}.`, { cause });
  }
}

/** A workspace's settings file, only while the person's approval covers it. Throws for an approved, faulty one. */
export function approvedSettings<T>(
  caller: Caller,
  root: string,
  name: string,
  schema: z.ZodMiniType<T>,
): T | undefined {
  const file = join(root, name);
  // A link would otherwise borrow the approval of another repository's file.
  if (!unlessMissing(() => lstatSync(file)) || !liesIn(root, file)) return undefined;
  const subject = readSubject(file);
  return standingOf(caller, subject) === "trusted" ? parseSettings(subject, schema) : undefined;
}
