// After a sync, each real agent CLI lists a small stdio server, starts it, and fills in its reference.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "vitest";
import { belay } from "../setup/support.js";
import { AGENTS, askAgent, findAgent, runAgent } from "../support/agents.js";
import { writeFiles } from "../support/sandbox.js";
import { LIST, listOf, makeProject, TINY_SERVER } from "./support.js";

/** The others connect only in a conversation. */
const CONNECTS_TO_LIST = ["claude-code", "gemini-cli"];

describe.for(Object.keys(AGENTS).filter(findAgent))("%s", { timeout: 240_000 }, (host) => {
  test("lists and starts the synced servers", async ({ expect, signal }) => {
    using project = makeProject(undefined, { committed: {} });
    // Claude Code starts no server in a folder that its person has not trusted.
    project.write(
      "claude-code",
      JSON.stringify({ projects: { [project.workspace]: { hasTrustDialogAccepted: true } } }),
    );
    const server = (name, key) => ({
      command: process.execPath,
      args: [TINY_SERVER, join(project.workspace, name)],
      env: { TINY_KEY: key },
    });
    // Codex needs the wrapper for the second.
    writeFiles(project.workspace, {
      [LIST]: listOf({ tiny: server("tiny", "${TINY_KEY}"), renamed: server("renamed", "k-${OTHER}") }),
    });
    expect(belay(project, "mcp", "sync", "--target", host, "--wrap", "--apply", "--yes")).toMatchObject({
      status: 0,
      stderr: "",
    });

    const env = { TINY_KEY: "first", OTHER: "second" };
    const listing = await askAgent(host, project, ["mcp", "list"], env);
    expect(listing).toMatch(CONNECTS_TO_LIST.includes(host) ? /tiny: .*\bConnected/ : /\btiny\b/);
    if (!CONNECTS_TO_LIST.includes(host)) await runAgent(host, project, [{ shell: "sleep 2" }], { env, signal });
    const keyOf = (name) => JSON.parse(readFileSync(join(project.workspace, name), "utf8")).key;
    expect([keyOf("tiny"), keyOf("renamed")]).toEqual(["first", "k-second"]);

    const [{ steps }] = (await project.plan(host)).targets;
    expect(steps.map(({ status }) => status)).toEqual(["same", "same"]);
    await project.restore(host);
    expect(project.servers(host)).toEqual({});
  });
});
