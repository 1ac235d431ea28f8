import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { listPermissions } from "../../src/guard/permissions.ts";
import { CLI, eventually, guarded } from "./support.js";

describe("belay check", () => {
  test("exits with 0, 3 or 4, and with 2 for wrong usage", async () => {
    const box = guarded();
    const calls = [["ls"], ["rm -rf notes"], ["rm -rf /"], [], ["--shell", "fish", "ls"], ["--cwd", "nowhere", "ls"]];
    const results = await Promise.all(calls.map((args) => box.belay(["check", ...args])));
    expect(results.map(({ exitCode }) => exitCode)).toEqual([0, 3, 4, 2, 2, 1]);
  });

  test("says that a command belongs in quotes", async () => {
    expect((await guarded().belay(["check", "rm", "-rf", "notes"])).stderr).toContain("in quotes");
  });

  test("shows the route and the loss, with a file's name as mere text", async () => {
    const scripts = { fresh: "rm -rf notes" };
    const box = guarded({ unsaved: { "package.json": JSON.stringify({ scripts }), "notes/\u001b[2Jx\ny": "1\n" } });
    const { stdout } = await box.belay(["check", "npm run fresh"]);
    expect(stdout).toMatch(/npm run fresh.* → deletes notes/);
    expect(stdout).toContain("notes/todo.md  never committed");
    expect(stdout).toContain(String.raw`notes/\u001b[2Jx\ny`);
  });

  test("--batch gives a line for each line, goes on after a bad one, and writes no state", async () => {
    const box = guarded();
    const lines = [
      `\uFEFF${JSON.stringify({ command: "echo a\u2028b" })}`,
      "{ nonsense",
      JSON.stringify({ command: "ls", shell: "fish" }),
      "",
      JSON.stringify({ command: "rm -rf *", cwd: join(box.workspace, "notes") }),
      JSON.stringify({ command: "Remove-Item -Recurse notes", shell: "powershell" }),
    ];
    const { stdout, exitCode } = await box.belay(["check", "--batch"], { input: lines.join("\r\n") });
    expect(
      stdout
        .trimEnd()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      { decision: "allow", findings: [] },
      { decision: "error", error: "Line 2: The line is not valid JSON." },
      { decision: "error", error: expect.stringContaining('"shell" must be') },
      { decision: "ask", findings: [{ rule: "fs.unsaved-work", loss: { fileCount: 2 } }] },
      { decision: "ask" },
    ]);
    expect([exitCode, existsSync(join(box.home, ".belay"))]).toEqual([1, false]);
  });

  test("--batch answers a line before the input ends", async () => {
    const box = guarded();
    const child = spawn(process.execPath, [CLI, "check", "--batch"], { cwd: box.workspace, env: box.env });
    onTestFinished(() => void child.kill());
    child.stdin.write('{"command":"ls"}\n');
    expect(JSON.parse((await once(child.stdout, "data"))[0])).toEqual({ decision: "allow", findings: [] });
  });
});

test("belay hook answers in the host's own way", async () => {
  const box = guarded();
  const input = box.payload("rm -rf ~", { host: "windsurf" });
  const answer = await box.belay(["hook", "windsurf"], { input });
  expect(answer).toMatchObject({ exitCode: 2, stdout: "", stderr: expect.stringContaining("fs.wipe") });
});

describe("belay review", () => {
  test("without a terminal shows the requests, and decides only when told to", async () => {
    const box = guarded();
    await box.call("echo 'Be long.' > AGENTS.md");
    await box.call("rm -rf notes");
    const shown = await box.belay(["review"]);
    expect(shown).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("-Be brief.\n+Be long.") });
    const [write, remove] = JSON.parse((await box.belay(["review", "--json"])).stdout);
    await box.belay(["review", write.id, "--deny", "--note", "Stay brief"]);
    await box.belay(["review", remove.id, "--yes"]);
    expect((await box.belay(["review", remove.id, "--yes"])).exitCode).toBe(1);
    expect((await box.call("echo 'Be long.' > AGENTS.md")).stdout).toContain("Stay brief");
    expect((await box.call("rm -rf notes")).kind).toBe("approved");
  });

  // The options of `script` are util-linux's.
  test.skipIf(process.platform !== "linux")("in a terminal is a window that hooks wait for", async () => {
    const box = guarded();
    const env = { ...box.env, NODE: process.execPath, CLI, NO_COLOR: "1" };
    const terminal = spawn("script", ["-qec", '"$NODE" "$CLI" review', "/dev/null"], { cwd: box.workspace, env });
    onTestFinished(() => void terminal.kill());
    let screen = "";
    terminal.stdout.on("data", (text) => (screen += text));
    const sees = (text) => eventually(() => expect(screen).toContain(text));
    /** An answer that comes too soon after a request appeared is ignored, so it is typed until it is taken. */
    async function choose(key, outcome) {
      await eventually(() => {
        if (screen.includes(outcome)) return;
        if (screen.includes("Your choice:")) {
          screen = "";
          terminal.stdin.write(`${key}\r`);
        }
        throw new Error(`The terminal shows: ${screen}`);
      });
    }

    await sees("Waiting for requests");
    terminal.stdin.write("a\r");
    const denied = box.call("rm -rf notes");
    await sees("notes/todo.md");
    await choose("d", "Note for the agent");
    terminal.stdin.write("Keep my notes\r");
    expect((await denied).stdout).toContain("Keep my notes");

    const allowed = box.call("rm -rf notes");
    await choose("r", "Approved");
    expect((await allowed).kind).toBe("approved");
    await sees("Waiting for requests");
    expect(listPermissions(box.caller)).toMatchObject([{ rule: "fs.unsaved-work", label: "notes" }]);
    terminal.stdin.write("q\r");
    expect(await once(terminal, "close")).toEqual([0, null]);
  });
});
