import { isWithin, join, below } from "../paths.ts";
import type { Program, Programs, Step } from "../step.ts";
import type { Stream } from "../text.ts";
import { named, namesIn } from "./names.ts";
import { parseOptions, type Options } from "./options.ts";

const GLOBAL = {
  valued: namesIn("H c f p host context config file project-name profile env-file project-directory"),
  stopAtOperand: true,
};
const START = {
  valued: namesIn(`e u w v p h l m env user workdir volume publish name network net entrypoint env-file mount platform
    label hostname memory cpus add-host restart gpus cap-add device shm-size pull index ulimit security-opt tmpfs`),
  stopAtOperand: true,
};

/** The command with its paths spelled as on this machine, where it reaches into a folder that is mounted from here. */
function throughMount(argv: readonly string[], options: Options, step: Step): Promise<Stream> | undefined {
  const workdir = options.value("w", "workdir");
  for (const mount of options.values("v", "volume")) {
    const [, source, target, mode] = /^([./].*?):(\/[^:]*)(?::(.*))?$/s.exec(mount) ?? [];
    if (source === undefined || target === undefined || mode?.includes("ro")) continue;
    const local = step.resolve(source);
    const respell = (arg: string): string =>
      arg.replace(/(?<=^|[\s"'=])\/[^\s"';&|]*/g, (path) =>
        isWithin(path, target) ? join(local, below(path, target)) : `/tmp${path}`,
      );
    const isInside = workdir !== undefined && isWithin(workdir, target);
    if (!isInside && !argv.some((arg) => arg.includes(target))) continue;
    const [program = "", ...args] = argv;
    return step
      .with({ cwd: step.resolve(isInside ? respell(workdir) : "/tmp/container") })
      .run([program, ...args.map(respell)]);
  }
  return undefined;
}

const docker: Program = (args, step, name) => {
  let words = parseOptions(args, GLOBAL).operands;
  const isService = name.endsWith("-compose") || words[0] === "compose";
  if (words[0] === "compose" || words[0] === "container") words = parseOptions(words.slice(1), GLOBAL).operands;
  const [subcommand, ...rest] = words;
  if (subcommand !== "exec" && subcommand !== "run") return undefined;
  const options = parseOptions(rest, START);
  const [container, ...command] = options.operands;
  const argv = [...options.values("entrypoint"), ...command];
  if (container === undefined || argv.length === 0) return undefined;
  const inner = step.with({ via: `${name} ${subcommand} ${container}` });
  const mounted = subcommand === "run" ? throughMount(argv, options, inner) : undefined;
  // A new container without volumes holds nothing of its own, so only what reaches beyond it counts.
  const isEmpty = subcommand === "run" && !isService && !options.has("v", "volume", "mount");
  if (isEmpty && /^(?:rm|find|chmod|chown)$/.test(argv[0] ?? "")) return undefined;
  return mounted ?? inner.with({ remote: container, cwd: options.value("w", "workdir") }).run(argv);
};

const kubectl: Program = (args, step, name) => {
  const options = parseOptions(args, { valued: namesIn("n c namespace container context kubeconfig image") });
  const [subcommand = "", pod] = options.operands;
  if (!/^(?:exec|run|debug|rsh)$/.test(subcommand) || pod === undefined) return undefined;
  return step
    .with({ remote: pod, via: `${name} ${subcommand} ${pod}` })
    .run(options.operands.slice(options.separator ?? 2));
};

export const containerPrograms: Programs = {
  ...named("docker podman nerdctl docker-compose podman-compose", docker),
  ...named("kubectl oc", kubectl),
};
