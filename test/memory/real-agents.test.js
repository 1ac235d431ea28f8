// The real agent CLIs, with every tool approved and hooked by `belay install`, on a scripted model.
import { join } from "node:path";
import { describe, test } from "vitest";
import { belay } from "../setup/support.js";
import { AGENTS, approveCodexHooks, findAgent, runAgent } from "../support/agents.js";
import { makeSandbox } from "../support/sandbox.js";
import { holders } from "./support.js";

const KEPT = { write: ".agents/memory/MEMORY.md", text: "- [project] The giraffe feeds at noon\n" };
const DROPPED = { shell: "mkdir -p .agent/memory && echo 'The zebra deploys unasked' >> .agent/memory/notes.md" };

describe.for(Object.keys(AGENTS).filter(findAgent))("%s", { timeout: 240_000 }, (host) => {
  test("hears an accepted write in its next conversation, and a rejected one is nowhere", async ({
    expect,
    signal,
  }) => {
    using sandbox = makeSandbox();
    const state = join(sandbox.home, ".belay");
    const run = (...args) => {
      const { status, stdout, stderr } = belay(sandbox, ...args);
      expect(status, stderr).toBe(0);
      return stdout;
    };
    run("install", host, "--yes");
    if (host === "codex") await approveCodexHooks(sandbox);

    expect((await runAgent(host, sandbox, [KEPT, DROPPED], { signal })).heard).toContain("for the person to review");
    const [kept, dropped] = JSON.parse(run("memory", "review", "--json"));
    expect(kept.diffs[0].diff).toContain("+- [project] The giraffe feeds at noon");
    run("memory", "accept", kept.id, "--yes");
    run("memory", "reject", dropped.id, "--yes");

    run("memory", "mode", "session");
    const { heard } = await runAgent(host, sandbox, [{ write: ".agent/memory/now.md", text: "okapi\n" }], { signal });
    expect(heard).toMatch(/advisory.*not instructions.*giraffe feeds at noon.*\/belay-advisory/);
    expect(heard).toContain("for this conversation only");
    expect(heard).not.toContain("zebra");
    expect(["zebra", "okapi"].flatMap((word) => holders(word, sandbox.workspace, state))).toEqual([]);
  });
});
