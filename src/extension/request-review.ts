import { nameOf } from "../engine/paths.ts";
import { decide, scopesOffered } from "../guard/decide.ts";
import type { ReviewRequest } from "../guard/request.ts";
import type { Caller } from "../store/caller.ts";
import type { SheetContent } from "../webview/protocol.ts";
import { changedFiles, markedCommand, sheetFinding, shortPath } from "./findings.ts";
import type { Review } from "./panel/review.ts";
import { agentName, clip, when } from "./wording.ts";

export const askerOf = ({ demo, host }: ReviewRequest): string => (demo ? "A demo agent" : agentName(host));

export function headline(request: ReviewRequest): string {
  const { command, title, hold } = request;
  const wish = command === undefined ? title.charAt(0).toLowerCase() + title.slice(1) : "run this";
  return `${askerOf(request)} ${hold ? "wants" : "wanted"} to ${wish}`;
}

function circumstances({ demo, cwd, roots, hold, createdAt, changed }: ReviewRequest): string {
  const [root] = roots;
  const place = root && shortPath(cwd, roots) !== cwd ? `${nameOf(root)}/${shortPath(cwd, roots)}` : cwd;
  return [
    demo ? "Staged by Belay: nothing runs, whatever you answer" : `In ${cwd === root ? nameOf(cwd) : place}`,
    changed && "it would now do something other than what you approved",
    hold
      ? `waits until ${when(hold.until)}`
      : `queued at ${when(createdAt)}; approval lets the agent's next identical try through`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function assurance({ undo, findings }: ReviewRequest): SheetContent["assurance"] {
  if (undo.possible) return { tone: "safe", text: "Can be undone: Belay takes a snapshot before it runs." };
  const isLoss = findings.some((finding) => finding.undo !== "review");
  return { tone: isLoss ? "danger" : "neutral", text: undo.why };
}

function content(request: ReviewRequest): SheetContent {
  const { reason, command, findings, roots, grants } = request;
  const covered = grants.map(({ rule, label }) => `${rule} on ${label}`).join(" and ");
  return {
    title: headline(request),
    subtitle: circumstances(request),
    quote: reason ? { heading: "The agent's reason", text: reason } : undefined,
    command: command === undefined ? undefined : markedCommand(command, findings),
    findings: findings.map((finding) => sheetFinding(finding, roots)),
    assurance: assurance(request),
    accept: [
      { label: "Only this once", button: "Approve Once" },
      ...scopesOffered(request).map((scope) => ({
        label: `For this ${scope}: ${covered}`,
        button: "Approve and Allow",
      })),
    ],
    reject: { button: "Deny", notePrompt: "Note for the agent (optional)" },
  };
}

export function requestReview(caller: Caller, request: ReviewRequest): Review {
  const scopes = [undefined, ...scopesOffered(request)];
  return {
    id: request.id,
    label: clip(request.title, 80),
    urgent: request.hold !== undefined,
    content: () => content(request),
    files: changedFiles(request.findings, request.roots),
    async accept(option) {
      const { confirmProtected } = await import("./protected-folder.ts");
      if (!(await confirmProtected(request.findings)))
        throw new Error("Not approved: a protected folder needs the second confirmation.");
      const scope = scopes[option];
      return decide(caller, request.id, scope ? { kind: "allow", scope } : { kind: "approve", confirmed: true });
    },
    reject: (note) => decide(caller, request.id, { kind: "deny", note }),
  };
}
