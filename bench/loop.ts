// What the installed hook costs after a tool and at a stop, with nothing to do and with a check that takes no time.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, interleave, makeScratch, median, milliseconds, quantile } from "./support.ts";

using scratch = makeScratch();
const { env, home, workspace } = scratch;
scratch.write("src/cart.ts", "export const total = 0;\n");
scratch.git("add", ".");
scratch.git("commit", "-m", "Start");

const belay = (...args: string[]): string => scratch.run(process.execPath, [CLI, ...args]);
belay("install", "claude-code", "--yes");
const { hooks } = JSON.parse(readFileSync(join(home, ".claude/settings.json"), "utf8"));

/** Throws unless the hook's answer matches, so that no figure comes from a hook that did nothing. */
function firing(event: string, fields: object, answer = /^$/, more = {}): () => void {
  const payload = { session_id: "talk", cwd: workspace, permission_mode: "default", hook_event_name: event, ...fields };
  const options = { input: JSON.stringify(payload), env: { ...env, CLAUDE_PROJECT_DIR: workspace, ...more } };
  return () => {
    const said = scratch.run("/bin/sh", ["-c", hooks[event][0].hooks[0].command], options);
    if (!answer.test(said)) throw new Error(`${event} was answered with: ${said}`);
  };
}

async function report(rounds: number, tasks: Record<string, () => void>): Promise<void> {
  await interleave(3, Object.values(tasks));
  const times = await interleave(rounds, Object.values(tasks));
  for (const [at, name] of Object.keys(tasks).entries()) {
    const own = times[at] ?? [];
    console.log(`${name}: median ${milliseconds(median(own))}, p90 ${milliseconds(quantile(own, 0.9))}`);
  }
}

const command = { tool_name: "Bash", tool_input: { command: "ls" }, tool_response: { stdout: "src\n" } };
const edit = { tool_name: "Write", tool_input: { file_path: join(workspace, "src/cart.ts"), content: "" } };

try {
  belay("service", "start");
  await report(100, {
    "After a command": firing("PostToolUse", command),
    "After an edit, checks off": firing("PostToolUse", edit),
    "Stop, no loop": firing("Stop", {}),
    "A shell that only reads the payload": () => scratch.run("/bin/sh", ["-c", "read -r payload; :"], { input: "{}" }),
  });
  await report(20, { "Stop, no loop, service off": firing("Stop", {}, /^$/, { BELAY_SERVICE: "off" }) });

  scratch.write(".belay/after-edit.json", JSON.stringify({ commands: [{ files: "*.ts", run: "false" }] }));
  belay("after-edit", "on", "--yes");
  belay("loop", "start", "--oracle", "false", "--max-iterations", "1000", "--yes");
  await report(20, {
    "After an edit, one check that fails at once": firing("PostToolUse", edit, /found problems/),
    "Stop, an oracle that fails at once": firing("Stop", {}, /"block"/),
  });
} finally {
  belay("service", "stop");
}
