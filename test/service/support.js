import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { HOST_IDS } from "../../src/hosts/protocol.ts";
import { shellPayload } from "../../src/hosts/staged.ts";
import { findService } from "../../src/service/address.ts";
import { commandOf, findOurs } from "../../src/setup/hook-file.ts";
import { parseJsonc } from "../../src/setup/jsonc.ts";
import { registrationOf } from "../../src/setup/registrations.ts";
import { belay } from "../setup/support.js";
import { busySandbox } from "../support/verdicts.js";

/** A workspace with hooks for every host, whose runtime notes each time that it is started for a call. */
export function installed() {
  const sandbox = busySandbox();
  delete sandbox.env.BELAY_SERVICE;
  const caller = { env: sandbox.env, cwd: sandbox.workspace, platform: process.platform };
  const belayHome = join(sandbox.home, ".belay");
  const run = (...args) => {
    const result = belay(sandbox, ...args);
    if (result.status !== 0) throw new Error(result.stderr);
    return result.stdout;
  };
  run("install", ...HOST_IDS, "--yes");
  const starts = join(sandbox.root, "starts");
  const runtime = join(sandbox.root, "runtime");
  writeFileSync(starts, "");
  writeFileSync(runtime, `#!/bin/sh\nprintf . >>'${starts}'\nexec '${process.execPath}' "$@"\n`, { mode: 0o755 });
  writeFileSync(join(belayHome, "runtimes.txt"), `${runtime}\n`);

  const payload = (command, { host = "claude-code", conversation = "one", ...more } = {}) =>
    JSON.stringify({
      ...shellPayload(host, { id: randomUUID(), conversation, cwd: sandbox.workspace, command }),
      ...more,
    });

  /** Runs the registered command. Node hands the payload over through a socket, as hosts do. */
  async function send(input, { host = "claude-code", shell = "/bin/sh", env, cwd = sandbox.workspace } = {}) {
    const registration = registrationOf(host, caller);
    const command = commandOf(findOurs(parseJsonc(readFileSync(registration.path, "utf8")), registration)[0].node);
    const child = spawn(shell, ["-c", command], { cwd, env: { ...sandbox.env, ...env } });
    child.stdin.end(input);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    return { status, stdout, stderr };
  }

  const service = () => findService(caller);
  return {
    ...sandbox,
    belayHome,
    run,
    payload,
    send,
    service,
    call: (command, options) => send(payload(command, { host: options?.host }), options),
    ownProcesses: () => readFileSync(starts, "utf8").length,
    /** The first call of a conversation takes a checkpoint, which the service leaves to the hook. */
    async warm() {
      run("service", "start");
      await send(payload("true"));
    },
    [Symbol.dispose]() {
      const pid = service()?.pid;
      if (pid) process.kill(pid, "SIGKILL");
      rmSync(sandbox.root, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
