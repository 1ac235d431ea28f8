// MaaawKit's handoff. The page is always made from the data, so that the two cannot disagree.
import * as z from "zod/mini";
import { parseJson, validated } from "./record.ts";

const filled = z.string().check(z.regex(/\S/, "must not be empty"));
const list = z._default(z.array(z.string()), []);

const handoffSchema = z.looseObject({
  goal: filled,
  status: filled,
  createdAt: z.string(),
  decisions: list,
  nextSteps: list,
  verification: z.optional(z.string()),
  fromAgent: z._default(z.string(), "claude"),
  toAgent: z.optional(z.string()),
  memoryRecords: list,
});

export type HandoffData = z.infer<typeof handoffSchema>;

export const readHandoffData = (text: string): HandoffData => validated(handoffSchema, parseJson(text));

/** Later lines are indented, so that none can pass for a heading or an item of its own. */
const indented = (text: string): string => text.trim().replace(/\r?\n/g, "\n    ").replace(/^#/, "\\#");
const bullets = (items: readonly string[]): string => items.map((item) => `- ${indented(item)}`).join("\n");

export function handoffPage(data: HandoffData): string {
  const sections = {
    Goal: indented(data.goal),
    "Current status": indented(data.status),
    Decisions: bullets(data.decisions),
    "Next steps": bullets(data.nextSteps),
    Verification: indented(data.verification ?? ""),
    "Relevant memory": bullets(data.memoryRecords),
  };
  const to = data.toAgent ? [`To: ${data.toAgent}`] : [];
  return `${[
    "# HANDOFF",
    bullets([`From: ${data.fromAgent}`, ...to, `Written: ${data.createdAt}`]),
    ...Object.entries(sections).flatMap(([heading, text]) => (text ? [`## ${heading}`, text] : [])),
  ].join("\n\n")}\n`;
}
