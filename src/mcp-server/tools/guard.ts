import { resolve } from "node:path";
import type { Action } from "../../engine/action.ts";
import { checkAction, checkCommand, type Check } from "../../guard/check.ts";
import type { ShownFinding } from "../../guard/request.ts";
import { loadPolicy } from "../../policy/load.ts";
import { z } from "../sdk.ts";
import { tool, type Session } from "../tool.ts";

const input = z.strictObject({
  command: z.string().optional().describe("A whole shell command. It is not run."),
  shell: z.enum(["bash", "powershell", "cmd"]).optional(),
  path: z.string().min(1).optional().describe("In place of a command: the file that a tool would touch."),
  toolName: z.string().optional().describe("With path: Read, Write (the default), Edit or Delete."),
  content: z.string().optional().describe("With path: the file's whole new text."),
  cwd: z.string().optional().describe("From the workspace's root."),
});

type Asked = ReturnType<typeof input.parse>;

function fileAction(path: string, { toolName = "Write", content }: Asked): Action {
  if (/read|view/i.test(toolName)) return { kind: "read", path };
  if (/delete|remove/i.test(toolName)) return { kind: "delete", path };
  return { kind: "write", path, content: { kind: content === undefined ? "sketch" : "whole", text: content ?? "" } };
}

function check({ caller, root, peer }: Session, asked: Asked): Promise<Check> {
  const { command, path, toolName } = asked;
  if (peer && asked.cwd !== undefined) throw new Error("A peer's commands are judged at the workspace's root.");
  const place = { cwd: resolve(root, asked.cwd ?? "."), agent: "any" } as const;
  const shell = asked.shell ?? (toolName?.toLowerCase() === "powershell" ? "powershell" : undefined);
  if (command !== undefined && path === undefined) return checkCommand(caller, { ...place, command, shell });
  if (path !== undefined && command === undefined) return checkAction(caller, fileAction(path, asked), place);
  throw new Error("Give either command or path.");
}

/** Details name files and quote scripts, anywhere on this machine, so a peer gets only the rule. No client gets a diff. */
function explain(
  { peer }: Session,
  { rule, decision, reason, instead, undo, detail, route, loss }: ShownFinding,
): object {
  const general = { rule, decision, reason, instead, undo };
  const files = loss?.files.slice(0, 50).map(({ path }) => path);
  return peer ? general : { ...general, detail, route, loss: loss && { summary: loss.summary, files } };
}

async function verdict(session: Session, asked: Asked) {
  const [{ decision, findings, snapshot }, { policy }] = await Promise.all([
    check(session, asked),
    loadPolicy(session.caller, [session.root]),
  ]);
  const brief = { decision, reason: findings[0]?.reason ?? "Belay has no objection.", guardLevel: policy.level };
  return { brief, findings, snapshot };
}

export const guardTools = [
  tool({
    name: "guard_evaluate",
    description: "Whether Belay would allow, ask about or deny a command or a file operation. Runs nothing.",
    input,
    async run(session, asked) {
      const { brief, findings } = await verdict(session, asked);
      return { ...brief, rules: findings.map(({ rule }) => rule) };
    },
  }),
  tool({
    name: "guard_explain",
    description: "The same verdict with each finding: why, what would be lost, and a safer way.",
    input,
    async run(session, asked) {
      const { brief, findings, snapshot } = await verdict(session, asked);
      return { ...brief, snapshot, findings: findings.map((finding) => explain(session, finding)) };
    },
  }),
  tool({
    name: "guard_rules",
    description: "The rules in force in this workspace, each with its decision and reason.",
    input: z.strictObject({ prefix: z.string().optional().describe('Only ids that start so, such as "git."') }),
    async run({ caller, root }, { prefix = "" }) {
      const { policy } = await loadPolicy(caller, [root]);
      const rules = policy
        .ruleIds()
        .filter((id) => id.startsWith(prefix))
        .map((id) => policy.rule(id));
      return { guardLevel: policy.level, rules: rules.map(({ id, decision, reason }) => ({ id, decision, reason })) };
    },
  }),
];
