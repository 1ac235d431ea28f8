// A pending change to memory, as the review panel shows it.
import { basename } from "node:path";
import * as memory from "../../memory/index.ts";
import { parseMemory } from "../../memory/parse.ts";
import { kindOfName } from "../../memory/places.ts";
import type { Redactor } from "../../store/redact/redactor.ts";
import type { SheetContent } from "../../webview/protocol.ts";
import type { ReviewFile } from "../panel/review.ts";
import { clip, homePath, sentence, when } from "../wording.ts";

export function labelOf({ name, after }: memory.Pending): string {
  const kind = kindOfName(name);
  if (kind === "handoff") return "Handoff";
  return clip((kind === "record" && parseMemory(name, after).records[0]?.title) || basename(name), 80);
}

function titleOf({ name, source, approved }: memory.Pending): string {
  const isHandoff = kindOfName(name) === "handoff";
  if (source) return `${sentence(source)} wants to ${isHandoff ? "leave a handoff" : "remember this"}`;
  const what = isHandoff ? "handoff" : "memory";
  return approved === undefined ? `You have not approved this ${what}` : `This ${what} changed after you approved it`;
}

export function sheetOf(pending: memory.Pending, redactor: Redactor, edited: string | undefined): SheetContent {
  const { scope, name, source, time } = pending;
  const problem = edited === undefined ? pending.problem : parseMemory(name, edited).problem;
  const warnings = [...(problem ? [problem] : []), ...memory.warningsOf(pending, redactor, edited)];
  const origin = source ? `proposed at ${when(time)}` : `written at ${when(time)}, where no hook saw it`;
  const effect = kindOfName(name)
    ? "Once accepted, it is given to later conversations."
    : "The agent loads this file itself.";
  return {
    title: titleOf(pending),
    subtitle: [`In ${basename(scope.root)}`, origin, edited !== undefined && "with your edits"]
      .filter(Boolean)
      .join(" · "),
    sections:
      warnings.length > 0
        ? [
            {
              heading: "Before you accept",
              items: warnings.map((text) => ({ name: text, note: "", status: "failed" })),
            },
          ]
        : [],
    assurance: { tone: "neutral", text: `${effect} ${memory.rejectionOf(pending)}` },
    accept: problem ? undefined : [{ label: "Accept", button: "Accept" }],
    aside: "Edit",
    reject: { button: "Reject" },
  };
}

export const filesOf = (pending: memory.Pending, edited: string | undefined): ReviewFile[] =>
  memory
    .comparisonsOf(pending, edited)
    .map((change) => ({ name: homePath(pending.scope.caller, pending.name), note: change.note, load: () => change }));
