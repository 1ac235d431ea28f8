// MaaawKit's `guardLevel` and `guardCustomRules`, as a policy layer. A value with a mistake leaves the others in force.
import * as z from "zod/mini";
import type { Fault, LayerFile } from "../engine/policy/layers.ts";
import { policyFileSchema } from "../engine/policy/schema.ts";
import { parseDocument, type ParsedLayer } from "./parse.ts";

const kitSchema = z.object({ guardLevel: z.optional(z.unknown()), guardCustomRules: z.optional(z.unknown()) });

const customRule = z.object({
  pattern: z.string(),
  flags: z.nullish(z.string()),
  message: z.string(),
  action: z.enum(["ask", "deny"]),
});

function ruleOf(entry: unknown, id: string): NonNullable<LayerFile["rules"]>[number] | undefined {
  try {
    const { pattern, flags, message, action } = customRule.parse(entry);
    return { id, decision: action, reason: message, when: [], expression: new RegExp(pattern, flags ?? "") };
  } catch {
    return undefined;
  }
}

export function parseKit(text: string): ParsedLayer {
  const parsed = parseDocument(text, kitSchema);
  if ("line" in parsed) return parsed;
  const skipped: Fault[] = [];
  const level = policyFileSchema.shape.level.safeParse(parsed.file.guardLevel ?? undefined);
  if (!level.success) skipped.push({ path: ["guardLevel"], message: 'must be "relaxed", "standard" or "strict"' });
  const entries = z.array(z.unknown()).safeParse(parsed.file.guardCustomRules ?? []);
  if (!entries.success) skipped.push({ path: ["guardCustomRules"], message: "must be a list" });
  const rules = (entries.data ?? []).flatMap((entry, index) => {
    const rule = ruleOf(entry, `kit.custom-${index + 1}`);
    const message = 'needs a regular expression as "pattern", a "message", and "ask" or "deny" as "action"';
    if (!rule) skipped.push({ path: ["guardCustomRules", index], message });
    return rule ?? [];
  });
  return {
    file: { level: level.data, rules },
    place: (fault) => parsed.place(fault.path[0] === "level" ? { ...fault, path: ["guardLevel"] } : fault),
    skipped,
  };
}
