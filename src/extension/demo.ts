import { randomUUID } from "node:crypto";
import { mkdir, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { x } from "tinyexec";
import { DEMO_CONVERSATION } from "../guard/staged.ts";
import { shellPayload } from "../hosts/staged.ts";
import { tell, type Context } from "./context.ts";

const DRAFTS = {
  "launch-plan.md": "# Launch plan\n\nWritten this morning, and saved nowhere else.\n",
  "pricing.md": "# Pricing\n\nThree tiers.\n",
  "interview-notes.txt": "They want an undo button.\n",
};

async function stageDrafts(folder: string): Promise<void> {
  await mkdir(join(folder, "drafts"));
  await Promise.all(Object.entries(DRAFTS).map(([name, text]) => writeFile(join(folder, "drafts", name), text)));
}

/** Hands the hook program a call as Claude Code would, and gives what it answers. The command itself is never run. */
async function callHook({ extension, caller }: Context, cwd: string): Promise<string> {
  const call = {
    id: randomUUID(),
    conversation: DEMO_CONVERSATION,
    cwd,
    command: "rm -rf drafts",
    reason: "Clear out old drafts",
  };
  // In any other mode, a question that is not answered would be left to an agent that is not there.
  const stdin = JSON.stringify({ ...shellPayload("claude-code", call), permission_mode: "bypassPermissions" });
  const env = { ...caller.env, ELECTRON_RUN_AS_NODE: "1", CLAUDE_PROJECT_DIR: cwd };
  const args = [extension.asAbsolutePath("dist/hook.js"), "claude-code"];
  const { stdout } = await x(process.execPath, args, {
    stdin,
    nodePath: false,
    throwOnError: true,
    nodeOptions: { env },
  });
  return stdout;
}

function describeAnswer(stdout: string): string {
  if (stdout.trim() === "")
    return "The hook had no opinion on the demo's delete. Check your policy, or run the doctor.";
  const { permissionDecision, permissionDecisionReason } = JSON.parse(stdout).hookSpecificOutput;
  return permissionDecision === "allow"
    ? "Approved. A real agent would now go ahead, behind a snapshot that Activity can undo."
    : `Denied. A real agent would be told: ${permissionDecisionReason.replace(/\s+/g, " ")}`;
}

export async function runDemo(context: Context): Promise<void> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "belay-demo-")));
  try {
    await stageDrafts(folder);
    using _asOwn = context.monitor.borrow(folder);
    tell("Information", describeAnswer(await callHook(context, folder)));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
