import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { describe, expect, it } from "vitest";
import { runProgram, runShell } from "../../src/store/run.ts";

const base = { cwd: tmpdir(), env: { PATH: process.env.PATH }, timeoutMs: 60_000 };
const node = (code, options) => runProgram(process.execPath, ["-e", code], { ...base, ...options });
const PRINT_PID_AND_WAIT = "process.on('SIGTERM', () => {}); console.log(process.pid); setTimeout(() => {}, 60000)";

/** A zombie that waits for its reaper counts as ended. */
async function expectEnded(pid) {
  const state = async () => (await runProgram("ps", ["-o", "stat=", "-p", String(pid)], base)).stdout.trim();
  expect(pid).toBeGreaterThan(1);
  await expect.poll(state, { timeout: 20_000 }).toMatch(/^(Z.*)?$/);
}

describe("running a program", () => {
  it("gives it only the named environment and input, and keeps its streams apart", async () => {
    const code =
      "console.log(process.env.A, process.env.HOME); console.error(fs.readFileSync(0, 'utf8')); process.exitCode = 3";
    expect(await node(code, { env: { A: "a" }, input: "in" })).toMatchObject({
      ending: "exited",
      exitCode: 3,
      stdout: "a undefined\n",
      stderr: "in\n",
      truncated: false,
    });
  });

  it("keeps the tail and streams everything", async () => {
    let streamed = 0;
    const onOutput = (chunk) => (streamed += chunk.length);
    const result = await node("process.stdout.write('é'.repeat(500000) + 'end')", { maxOutput: 5, onOutput });
    expect(result).toMatchObject({ output: "ééend", truncated: true });
    expect(streamed).toBe(500_003);
  });

  it("names a program that is missing", async () => {
    const result = await runProgram("belay-no-such-program", [], base);
    expect(result).toMatchObject({ ending: "not-started", exitCode: null, output: expect.stringContaining("ENOENT") });
  });

  it("starts nothing once aborted", async () => {
    expect(await node("console.log(1)", { signal: AbortSignal.abort() })).toMatchObject({
      ending: "aborted",
      output: "",
    });
  });
});

describe.skipIf(process.platform === "win32")("the process tree", () => {
  it("ends at the time limit, which is never a success", async () => {
    const result = await runShell("trap 'exit 0' TERM; sleep 60 & wait", { ...base, timeoutMs: 200 });
    expect(result).toMatchObject({ ending: "timed-out", exitCode: null });
  });

  it("ends on abort, with a grandchild in its own group that ignores SIGTERM", async () => {
    const control = new AbortController();
    const code = `child_process.spawn(process.execPath, ["-e", ${JSON.stringify(PRINT_PID_AND_WAIT)}], { detached: true, stdio: "inherit" })`;
    const result = await node(code, { signal: control.signal, onOutput: () => control.abort() });
    expect(result.ending).toBe("aborted");
    await expectEnded(Number(result.stdout));
  });

  it("ends what the program left in the background", async () => {
    const result = await runShell("sleep 60 & echo $!", base);
    expect(result.exitCode).toBe(0);
    await expectEnded(Number(result.stdout));
  });

  it("ends when the caller is killed", async () => {
    const module = new URL("../../src/store/run.ts", import.meta.url).href;
    const code = `const { runShell } = await import(${JSON.stringify(module)});
      await runShell("sleep 60 & echo $!; wait", { ...${JSON.stringify(base)}, onOutput: (text) => console.log(text) });`;
    const caller = spawn(process.execPath, ["--input-type=module", "-e", code]);
    const [pid] = await once(caller.stdout, "data");
    caller.kill("SIGKILL");
    await expectEnded(Number(String(pid)));
  });
});
