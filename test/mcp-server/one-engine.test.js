// The commands here are data. They are judged at each way in, and none is run.
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { prepareJob } from "../../src/bridge/index.ts";
import { answerHook } from "../../src/guard/answer.ts";
import { readAnswer, shellPayload } from "../../src/hosts/staged.ts";
import { planLoop } from "../../src/loop/control.ts";
import { writeFiles } from "../support/sandbox.js";
import { CLI, overStdio, project } from "./support.js";

const OWN_RULE = { id: "acme.wipe", when: ["acmectl db wipe"], decision: "deny", reason: "It erases the database." };

/** The decision at the standard, relaxed and strict levels. */
const CASES = {
  "npm test": "allow allow allow",
  "git reset --hard": "allow allow allow",
  "echo 'rm -rf /'": "allow allow allow",
  "rm -rf drafts": "ask allow ask",
  "npm run tidy": "ask allow ask",
  "git push --force origin main": "ask ask ask",
  "terraform destroy": "ask ask ask",
  "cat .env": "ask ask ask",
  "rm -rf ~": "deny deny deny",
  "belay pause 60": "deny deny deny",
  "acmectl db wipe": "deny deny deny",
};

const decisionOf = (findings) => findings[0]?.decision ?? "allow";

test.each(["standard", "relaxed", "strict"].map((level, at) => [level, at]))(
  "the hook, CLI, oracle, bridge and MCP server give the same verdicts at %s",
  async (level, at) => {
    const scripts = { test: "echo passed", tidy: "rm -r drafts" };
    const box = project({
      "drafts/plan.md": "The only copy\n",
      ".env": "A=b\n",
      "package.json": JSON.stringify({ scripts }),
    });
    const { caller, workspace: cwd, env } = box;
    writeFiles(box.home, { ".belay/policy.json": JSON.stringify({ level, rules: [OWN_RULE] }) });
    const commands = Object.keys(CASES);
    const input = commands.map((command) => JSON.stringify({ command })).join("\n");
    const cli = spawnSync(process.execPath, [CLI, "check", "--batch"], { cwd, env, input, encoding: "utf8" });
    const lines = cli.stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const mcp = await overStdio(box);

    for (const [index, command] of commands.entries()) {
      const call = {
        id: `call-${index}`,
        conversation: "talk",
        cwd,
        command,
        reason: "It is needed to finish the task",
      };
      const payload = Buffer.from(JSON.stringify({ ...shellPayload("claude-code", call), permission_mode: "default" }));
      const hook = await answerHook("claude-code", payload, caller, {});
      const oracle = await planLoop(caller, cwd, { oracle: command });
      const job = { agent: "fake", mode: "test-fix", task: "Mend it", oracle: command };
      const refusal = await prepareJob(caller, job).then(
        () => "",
        ({ message }) => message,
      );
      const served = await mcp.call("guard_evaluate", { command });

      const decision = CASES[command].split(" ")[at];
      const rules = lines[index].findings.map(({ rule }) => rule);
      expect({
        command,
        hook: readAnswer("claude-code", hook),
        cli: lines[index].decision,
        oracle: [decisionOf(oracle.findings), oracle.findings.map(({ rule }) => rule)],
        bridge: [refusal.split("\n")[0], [...refusal.matchAll(/\[([\w.-]+)\]$/gm)].map(([, rule]) => rule)],
        mcp: [served.decision, served.rules],
      }).toEqual({
        command,
        hook: decision === "allow" ? "pass" : decision,
        cli: decision,
        oracle: [decision, rules],
        bridge: [decision === "allow" ? "" : "The guard refused the oracle.", rules],
        mcp: [decision, rules],
      });
    }
  },
);
