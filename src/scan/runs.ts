// What the engine makes of the commands in a workspace's files. Nothing is run.
import { once } from "../engine/remember.ts";
import { judgeIn, openScene } from "../guard/scene.ts";
import { showFindings } from "../guard/show.ts";
import type { Caller } from "../store/caller.ts";
import type { Redactor } from "../store/redact/redactor.ts";
import type { Run } from "./model.ts";
import type { Part } from "./parts/part.ts";

const COMMAND_BUDGET_MS = 3000;
/** Past this, the engine reports each further command as not checked. */
const SCAN_BUDGET_MS = 20_000;

/** The ways in which hosts and editors let a command name the project's folder. */
const ROOT_VARIABLES = [
  "CLAUDE_PROJECT_DIR",
  "GEMINI_PROJECT_DIR",
  "CURSOR_PROJECT_DIR",
  "workspaceFolder",
  "workspaceRoot",
];

export type RunJudge = (part: Part) => Promise<Run>;

export function openRunJudge(caller: Caller, root: string, redactor: Redactor): RunJudge {
  const env = { ...caller.env, ...Object.fromEntries(ROOT_VARIABLES.map((name) => [name, "."])) };
  const scene = once(() => openScene({ ...caller, env }, root, [root]));
  let timeLeft = SCAN_BUDGET_MS;
  return async ({ label, text: command, shell = "bash" }) => {
    const started = performance.now();
    const budgetMs = Math.min(COMMAND_BUDGET_MS, timeLeft);
    const { decision, findings } = await judgeIn(await scene(), [{ kind: "run", command, shell }], { budgetMs });
    timeLeft -= performance.now() - started;
    return {
      trigger: redactor.text(label),
      command: redactor.text(command),
      decision,
      findings: await showFindings(findings, redactor, command),
    };
  };
}
