// What the engine makes of the commands in a workspace's files. Nothing is run.
import { judge } from "../engine/index.ts";
import { once } from "../engine/remember.ts";
import type { Situation } from "../engine/situation.ts";
import { openScene, situationOf } from "../guard/scene.ts";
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

/** `suppose` judges in another situation than the present one, such as with a plugin's files in place. */
export function openRunJudge(
  caller: Caller,
  root: string,
  redactor: Redactor,
  suppose = (situation: Situation): Situation => situation,
): RunJudge {
  const env = { ...caller.env, ...Object.fromEntries(ROOT_VARIABLES.map((name) => [name, "."])) };
  const scene = once(() => openScene({ ...caller, env }, root, [root]));
  let timeLeft = SCAN_BUDGET_MS;
  return async ({ label, text: command, shell = "bash" }) => {
    const started = performance.now();
    const budgetMs = Math.min(COMMAND_BUDGET_MS, timeLeft);
    const situation = suppose(situationOf(await scene(), { budgetMs }));
    const { decision, findings } = await judge([{ kind: "run", command, shell }], situation);
    timeLeft -= performance.now() - started;
    return {
      trigger: redactor.text(label),
      command: redactor.text(command),
      decision,
      findings: await showFindings(findings, redactor, command),
    };
  };
}
