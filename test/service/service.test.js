import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { announceWindow } from "../../src/guard/windows.ts";
import { HOST_IDS } from "../../src/hosts/protocol.ts";
import { readExports } from "../../src/service/environment.ts";
import { LINES } from "../../src/service/protocol.ts";
import { writeFiles } from "../support/sandbox.js";
import { installed } from "./support.js";

// Judged only. Wiping a drive is denied on any system, with no review.
const DENIED = "rm -rf /mnt/q";
const OFF = { env: { BELAY_SERVICE: "off" } };
const isDenial = ({ stdout }) => stdout.includes('"deny"');
/** Each snapshot has an id of its own. */
const withoutIds = (answer) => ({ ...answer, stdout: answer.stdout.replace(/belay undo [\w-]+/, "belay undo ID") });
const soon = (check) => vi.waitFor(check, { timeout: 30_000, interval: 50 });

test("the first call starts the service, which answers the next ones", async () => {
  using belay = installed();
  expect(JSON.parse(belay.run("service", "status", "--json")).running).toBe(false);
  await belay.call("ls");
  await soon(() => expect(belay.service()).toBeDefined());
  for (const shell of ["/bin/sh", "/bin/bash"]) {
    expect(await belay.call("ls", { shell })).toEqual({ status: 0, stdout: "", stderr: "" });
    expect(isDenial(await belay.call(DENIED, { shell }))).toBe(true);
  }
  expect(belay.ownProcesses()).toBe(1);
  belay.run("service", "stop");
  expect(readdirSync(join(belay.belayHome, "service"))).toEqual(["address"]);
});

test.for(["/bin/sh", "/bin/bash"])("under %s both paths give the same bytes", { timeout: 300_000 }, async (shell) => {
  using belay = installed();
  await belay.warm();
  const calls = [
    ...HOST_IDS.flatMap((host) =>
      ["git status", DENIED].map((command) => [host, () => belay.payload(command, { host })]),
    ),
    ...[
      "rm -rf src",
      `ssh Ёȃ rm -rf '/srv/a\\n %s é\u001F'`,
      "rm src/draft.ts",
      "cat .env",
      `echo 'éЁȃ\u0085\u001F %s \\n "\u{1F600}' && ${DENIED}`,
      `echo ${"x".repeat(100_000)}; ${DENIED}`,
      `echo ${"x".repeat(600_000)}; ${DENIED}`,
    ].map((command) => ["claude-code", () => belay.payload(command)]),
    ...["", "not json", "{}\n\n", Buffer.from([0xff, 0xfe, 0x7b])].map((input) => ["claude-code", () => input]),
  ];
  const before = belay.ownProcesses();
  for (const [host, make] of calls) {
    const input = make();
    const [served, own] = [await belay.send(input, { host, shell }), await belay.send(input, { host, ...OFF })];
    expect(withoutIds(served)).toEqual(withoutIds(own));
  }
  expect(belay.ownProcesses() - before).toBeLessThan(calls.length * 1.5);
});

test("the caller's environment and folder count, and a change counts on the next call", async () => {
  using belay = installed();
  await belay.warm();
  const before = belay.ownProcesses();
  expect(isDenial(await belay.call('rm -rf "$T"', { env: { T: "/mnt/q" } }))).toBe(true);
  expect(isDenial(await belay.call('rm -rf "$T"', { env: { T: "dist" } }))).toBe(false);
  const withoutFolder = () => belay.payload("rm -rf q", { cwd: undefined });
  expect(await belay.send(withoutFolder(), { cwd: belay.temp })).toEqual(
    await belay.send(withoutFolder(), { cwd: belay.temp, ...OFF }),
  );

  writeFiles(belay.workspace, { "job.sh": "true\n" });
  expect(isDenial(await belay.call("sh job.sh"))).toBe(false);
  writeFiles(belay.workspace, { "job.sh": `${DENIED}\n` });
  expect(isDenial(await belay.call("sh job.sh"))).toBe(true);

  expect(isDenial(await belay.call("shipit now"))).toBe(false);
  const rule = { id: "team.shipit", decision: "deny", reason: "It ships.", when: ["shipit now"] };
  writeFiles(belay.belayHome, { "policy.json": JSON.stringify({ rules: [rule] }) });
  expect(isDenial(await belay.call("shipit now"))).toBe(true);
  expect(belay.ownProcesses() - before).toBeLessThanOrEqual(2);
});

test("any environment survives the way to the service", async () => {
  const value = fc.string({
    unit: fc.oneof(fc.constantFrom(..."\"'`$\\\n\t!é*~ (){}=\u001B"), fc.constantFrom(..."ab")),
  });
  const env = fc.dictionary(fc.stringMatching(/^V_[A-Z]{1,5}$/), value);
  await fc.assert(
    fc.property(env, fc.constantFrom("C", "C.UTF-8"), fc.constantFrom("/bin/sh", "/bin/bash"), (given, LANG, shell) => {
      const text = execFileSync(shell, ["-c", "export -p"], {
        env: { ...given, LANG, SHLVL: "1" },
        encoding: "utf8",
      });
      expect(readExports(text)).toMatchObject(given);
    }),
    { seed: 5, numRuns: 60 },
  );
});

test.each(
  [
    ["dead", "SIGKILL", 0],
    ["hung", "SIGSTOP", 0],
    ["hung, with a payload that fills the pipe", "SIGSTOP", 200_000],
  ].flatMap(([state, ...rest]) => ["/bin/sh", "/bin/bash"].map((shell) => [state, shell, ...rest])),
)(
  "a service that is %s gives way to the hook's own verdict under %s, and is replaced",
  async (_, shell, signal, padding) => {
    using belay = installed();
    await belay.warm();
    const { pid } = belay.service();
    process.kill(pid, signal);
    try {
      expect(isDenial(await belay.call(`: ${"x".repeat(padding)}; ${DENIED}`, { shell }))).toBe(true);
      await soon(() => expect(belay.service()?.pid ?? pid).not.toBe(pid));
    } finally {
      if (signal === "SIGSTOP") process.kill(pid, "SIGCONT");
    }
    const denials = JSON.parse(belay.run("log", "--json")).entries.filter(({ kind }) => kind === "deny");
    expect(denials).toHaveLength(1);
  },
);

test("a service of another version gets no call", async () => {
  using belay = installed();
  await belay.warm();
  const address = join(belay.belayHome, "service/address");
  const { pid } = belay.service();
  writeFileSync(address, readFileSync(address, "utf8").replace(/hook\.js$/m, "package.json"));
  const before = belay.ownProcesses();
  expect(isDenial(await belay.call(DENIED))).toBe(true);
  expect(belay.ownProcesses()).toBe(before + 1);
  await soon(() => expect(belay.service()?.pid ?? pid).not.toBe(pid));
});

test("only the owner can reach it, and it listens on no port", async () => {
  using belay = installed();
  await belay.warm();
  const { pid, pipes } = belay.service();
  const folder = join(belay.belayHome, "service", pipes);
  const paths = [join(belay.belayHome, "service"), folder, ...readdirSync(folder).map((name) => join(folder, name))];
  expect(paths.filter((path) => statSync(path).mode & 0o077)).toEqual([]);
  if (process.platform === "linux")
    expect(execFileSync("ls", ["-l", `/proc/${pid}/fd`], { encoding: "utf8" })).not.toContain("socket:");
});

test.runIf(process.getuid() === 0)("pipes that belong to another user get no payload", async () => {
  using belay = installed();
  await belay.warm();
  execFileSync("chown", ["-R", "65534", join(belay.belayHome, "service", belay.service().pipes)]);
  const before = belay.ownProcesses();
  expect(isDenial(await belay.call(DENIED))).toBe(true);
  expect(belay.ownProcesses()).toBe(before + 1);
});

test("more calls at once than it has lines each get their own answer", async () => {
  using belay = installed();
  await belay.warm();
  symlinkSync("/mnt", join(belay.workspace, "drives"));
  const commands = Array.from({ length: LINES.length * 2 }, (_, n) =>
    n % 4 ? `echo ${n}` : `rm -rf drives/${LINES[n / 4]}`,
  );
  const answers = await Promise.all(commands.map((command) => belay.call(command)));
  expect(answers.map(({ stdout }) => /mnt\/(\w)/.exec(stdout)?.[1])).toEqual(
    commands.map((_, n) => (n % 4 ? undefined : LINES[n / 4])),
  );
});

test("a held approval delays no other call", async () => {
  using belay = installed();
  await belay.warm();
  const caller = { env: belay.env, cwd: belay.workspace, platform: process.platform };
  const closeWindow = announceWindow(caller, [belay.workspace]);
  let isHeld = true;
  const held = belay.call("rm -rf notes").finally(() => (isHeld = false));
  const pending = () => JSON.parse(belay.run("review", "--json"));
  await soon(() => expect(JSON.stringify(pending())).toContain("notes"));
  const before = belay.ownProcesses();
  expect(isDenial(await belay.call(DENIED))).toBe(true);
  expect([isHeld, belay.ownProcesses()]).toEqual([true, before]);
  closeWindow();
  await held;
});
