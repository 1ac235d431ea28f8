// What the agent is told: why, what to do instead, and not to try another route.
import type { Answer } from "../hosts/protocol.ts";
import type { ReviewRequest, ShownFinding } from "./request.ts";

const MOST_FINDINGS = 5;
const NO_DETOUR = "Do not try to get the same effect by another command, script or tool.";

const refusal = (...paragraphs: readonly (string | false | undefined)[]): Answer => ({
  kind: "deny",
  reason: paragraphs.filter(Boolean).join("\n"),
});

function describe({ rule, route, detail, reason, instead, loss }: ShownFinding): string {
  const stake = loss && !detail.includes(loss.summary) ? ` At stake: ${loss.summary}.` : "";
  const what = [...route, detail].join(" → ").replace(/\.$/, "");
  return `- ${what}.${stake} ${reason}${instead ? ` Instead: ${instead}` : ""} [${rule}]`;
}

function list(findings: readonly ShownFinding[]): string {
  const more = findings.length - MOST_FINDINGS;
  return [...findings.slice(0, MOST_FINDINGS).map(describe), ...(more > 0 ? [`- and ${more} more`] : [])].join("\n");
}

export const forbidden = (findings: readonly ShownFinding[]): Answer =>
  refusal(
    "Belay refused this step, and it cannot be approved.",
    list(findings),
    `${NO_DETOUR} If it is really needed, tell the person, who can do it themselves.`,
  );

export const deniedByPerson = ({ findings }: ReviewRequest, note: string | undefined): Answer =>
  refusal("The person saw this step in Belay and denied it.", note && `Their note: ${note}`, list(findings), NO_DETOUR);

export const queued = ({ id, findings, changed, undo }: ReviewRequest): Answer =>
  refusal(
    "Belay did not run this step: it needs the person's approval, and they have not given it.",
    changed && "They approved it earlier, but what it would do has changed since.",
    list(findings),
    !undo.possible && findings.some((finding) => finding.undo !== "review") && undo.why,
    `It is queued as request ${id}. Go on with other work, and tell the person that it waits in the editor and in ` +
      "`belay review`. Once they approve it, repeat exactly the same step.",
    NO_DETOUR,
  );

export const unjustified = (findings: readonly ShownFinding[]): Answer =>
  refusal(
    "Belay did not run this step: at its strict level the person is only asked once you give a justification.",
    list(findings),
    "If the step is needed, repeat it and say why, in the tool's description or in a comment: `# reason: …`.",
    NO_DETOUR,
  );

/** For the host's own prompt, which a person reads. The agent gets it as a refusal where the host would not prompt. */
export const hostQuestion = (findings: readonly ShownFinding[], circumstance?: string): Answer => ({
  kind: "ask",
  reason: ["Belay: this step needs a person's approval.", findings.length > 0 && list(findings), circumstance]
    .filter(Boolean)
    .join("\n"),
});

export const unrecorded = (findings: readonly ShownFinding[], fault: string): Answer =>
  refusal(
    "Belay did not run this step: it can neither ask the person nor save what the step would destroy.",
    findings.length > 0 && list(findings),
    `Tell the person: ${fault}`,
    NO_DETOUR,
  );

export const DEMO_OVER = refusal("Nobody answered Belay's demo.");

export const OUT_OF_TIME = refusal(
  "Belay did not run this step: its check was incomplete when the time for it ran out. Try the same step again.",
  NO_DETOUR,
);
