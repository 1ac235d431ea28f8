import { join, nameOf } from "../paths.ts";
import type { Program, Programs, Step } from "../step.ts";
import { OPAQUE, UNKNOWN } from "../text.ts";
import { bundle, send, writeOperand } from "./file-io.ts";
import { named, namesIn } from "./names.ts";
import { parseOptions } from "./options.ts";
import { runLine } from "./scripts.ts";

const SSH = { valued: namesIn("B b c D E e F I i J L l m O o p Q R S W w"), stopAtOperand: true };

/** `host:path`, but not `C:\path` or `./a:b`. */
export function remotePath(operand: string): { host: string; path: string } | undefined {
  const [, host, path = ""] = /^([^/:]{2,}|\0):(.*)$/s.exec(operand) ?? [];
  return host === undefined ? undefined : { host, path };
}

/** A login on another machine, which starts in that user's home folder. */
export function loginTo(host: string, step: Step): Step {
  const there = step.with({ remote: host, via: `ssh ${host}` });
  return there.with({ cwd: there.variable("HOME") ?? UNKNOWN });
}

const ssh: Program = (args, step) => {
  const [host, ...rest] = parseOptions(args, SSH).operands;
  if (host === undefined) return undefined;
  const command = parseOptions(rest, SSH).operands;
  const there = loginTo(host, step);
  // A script that is piped to a shell there is judged as one. Any other input leaves this machine as it is.
  send(step.stdin, step);
  return command.length > 0 ? runLine(command.join(" "), there) : there.run(["sh"]);
};

const scp: Program = (args, step) => {
  const { operands } = parseOptions(args, { valued: namesIn("c F i J l o P S") });
  const [sources, target = ""] = [operands.slice(0, -1), operands.at(-1)];
  if (remotePath(target))
    return send(
      bundle(
        sources.filter((source) => !remotePath(source)),
        step,
      ),
      step,
    );
  const isFolder = step.files.type(step.files.real(step.resolve(target))) === "folder";
  for (const source of sources) {
    writeOperand(isFolder ? join(target, nameOf(remotePath(source)?.path ?? source)) : target, OPAQUE, step, "replace");
  }
};

const wsl: Program = (args, step) => {
  const options = parseOptions(args, { valued: namesIn("d u distribution user cd"), stopAtOperand: true });
  const there = step.with({ remote: "WSL", via: "wsl", dialect: "bash" });
  if (
    options.operands.length === 0 ||
    options.given.some(({ name }) => /^(?:unregister|export|import|terminate|set-)/.test(name))
  ) {
    return undefined;
  }
  return options.has("e", "exec") || /^(?:ba|z)?sh$/.test(options.operands[0] ?? "")
    ? there.run(options.operands)
    : runLine(options.operands.join(" "), there);
};

/** `lxc exec web -- COMMAND` */
const execInMachine: Program = (args, step, name) => {
  const [subcommand, machine = name] = args;
  if (subcommand !== "exec" || !args.includes("--")) return undefined;
  return step.with({ remote: machine, via: `${name} exec` }).run(args.slice(args.indexOf("--") + 1));
};

const adb: Program = (args, step) => {
  const [subcommand, ...words] = parseOptions(args, { valued: namesIn("s t H P"), stopAtOperand: true }).operands;
  if (subcommand !== "shell") return undefined;
  return runLine(words.join(" "), step.with({ remote: "the device", via: "adb shell" }));
};

export const remotePrograms: Programs = { ssh, scp, wsl, adb, ...named("lxc incus multipass", execInMachine) };
