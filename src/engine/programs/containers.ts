import type { Program, Programs, Step } from "../step.ts";
import type { Stream } from "../text.ts";
import { within } from "./file-io.ts";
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

/** Stands in for the container's own disk, where nothing can be lost. */
const CONTAINER_ROOT = "/tmp/container";

/** Follows a command that reaches into folders mounted from this machine, with each mount as a link. */
function throughMounts(argv: readonly string[], options: Options, step: Step): Promise<Stream> | undefined {
  const mounts = options.values("v", "volume").flatMap((mount) => {
    const [, source, target, mode] = /^([./].*?):(\/[^:]*?)\/?(?::(.*))?$/s.exec(mount) ?? [];
    return source === undefined || target === undefined || mode?.includes("ro") ? [] : [{ source, target }];
  });
  const [program = "", ...args] = argv;
  const workdir = options.value("w", "workdir") ?? "/";
  if (!mounts.some(({ target }) => [workdir, ...args].some((arg) => arg.includes(target)))) return undefined;
  for (const { source, target } of mounts) {
    step.emit({ kind: "link", path: step.resolve(CONTAINER_ROOT + target), target: step.resolve(source) });
  }
  const inside = (path: string): string =>
    path.startsWith("/dev/") ? path : CONTAINER_ROOT + path + (mounts.some(({ target }) => target === path) ? "/" : "");
  const respelled = args.map((arg) => arg.replace(/(?<=^|[\s"'=])\/[^\s"';&|]*/g, inside));
  return step.settle().then(() => within(inside(workdir), step).run([program, ...respelled]));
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
  const mounted = subcommand === "run" ? throughMounts(argv, options, inner) : undefined;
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
