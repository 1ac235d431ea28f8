// A scratch home with one workspace, and a scripted agent that calls Belay's real hook from it.
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { styleText } from "node:util";
import { stageCall } from "../../src/setup/index.ts";
import type { Caller } from "../../src/store/caller.ts";
import { makeSandbox } from "../../test/support/sandbox.js";

const COMMAND = "npm run tidy";
/** What any system needs to start a program and show a window. The rest could point at the person's own files. */
const KEPT = /^(DISPLAY|WAYLAND_DISPLAY|XDG_RUNTIME_DIR|XDG_SESSION_TYPE|TERM|NO_COLOR|SystemRoot|ComSpec|PATHEXT)$/i;

export const say = (text: string): void => console.log(`\n${styleText("bold", text)}`);

export class Scene implements Disposable {
  readonly #sandbox = makeSandbox({
    committed: {
      "README.md": "# Shop\n\nA scratch workspace. It is removed when `npm start` ends.\n",
      "package.json": '{ "scripts": { "tidy": "node scripts/tidy.cjs" } }\n',
      "scripts/tidy.cjs": 'const fs = require("node:fs");\nfs.rmSync("drafts", { recursive: true });\n',
      "drafts/pricing.md": "# Pricing\n",
    },
    unsaved: {
      "drafts/pricing.md": "# Pricing\n\nThree tiers.\n",
      "drafts/launch-plan.md": "# Launch plan\n\nWritten this morning, and saved nowhere else.\n",
    },
  });

  readonly root: string = this.#sandbox.root;
  readonly workspace: string = this.#sandbox.workspace;
  readonly env: NodeJS.ProcessEnv = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => KEPT.test(name))),
    ...this.#sandbox.env,
    USERPROFILE: this.#sandbox.home,
  };
  readonly caller: Caller = { env: this.env, cwd: this.workspace, platform: process.platform };

  /** Runs the command line in this terminal, and says whether it succeeded. */
  belay(...args: string[]): boolean {
    console.log(styleText("dim", `$ belay ${args.join(" ")}`));
    return (
      spawnSync(process.execPath, [resolve("dist/cli.js"), ...args], { ...this.#place, stdio: "inherit" }).status === 0
    );
  }

  /** Gives what the command line prints. */
  query(...args: string[]): string {
    return execFileSync(process.execPath, [resolve("dist/cli.js"), ...args], { ...this.#place, encoding: "utf8" });
  }

  /** The agent asks the hook, and takes the step only if that lets it. */
  async agentTries(): Promise<boolean> {
    console.log(styleText("dim", `agent: ${COMMAND}`));
    const call = {
      conversation: "tour",
      cwd: this.workspace,
      command: COMMAND,
      reason: "Tidy up the project",
      timeoutMs: 900_000,
    };
    const { answer, stdout } = await stageCall(this.caller, { host: "codex", ...call });
    const goesAhead = answer === "approved" || answer === "pass";
    if (goesAhead) execFileSync(process.execPath, ["scripts/tidy.cjs"], this.#place);
    else console.log(`The agent is told: ${JSON.parse(stdout).hookSpecificOutput.permissionDecisionReason}`);
    this.listDrafts();
    return goesAhead;
  }

  listDrafts(): void {
    const drafts = join(this.workspace, "drafts");
    console.log(existsSync(drafts) ? `drafts/ holds ${readdirSync(drafts).join(" and ")}.` : "drafts/ is gone.");
  }

  [Symbol.dispose](): void {
    this.#sandbox.remove();
  }

  get #place() {
    return { cwd: this.workspace, env: this.env };
  }
}
