// The small programs with which a package script starts others.
import type { Program, Step } from "../../step.ts";
import { field, listAt, readEnvFiles, textAt, textTableAt } from "../documents.ts";
import { matchTaskNames, nameMatcher } from "../globs.ts";
import { quote, runShell, splitAssignments, splitAtDashes } from "../task.ts";
import { readOptions } from "../options.ts";
import { nearestPackage, runInSystemShell, scriptNames } from "./packages.ts";

export const crossEnv: Program = (args, outer, name) => {
  const start = args.findIndex((arg) => !/^\w+=/.test(arg));
  if (start < 0) return;
  const step = outer.with({ env: splitAssignments(args.slice(0, start)).assigned });
  return name.endsWith("shell") ? runShell(step, args.slice(start).join(" ")) : step.run(args.slice(start));
};

/** dotenv-cli, env-cmd, and the `run` of dotenvx and python-dotenv. */
export const dotenv: Program = async (args, step, name) => {
  const valued = "e f file env-file v env environments";
  const leading = readOptions(args, valued, true);
  const hasRun = leading.operands[0] === "run";
  if (name === "dotenvx" && !hasRun) return;
  const own = hasRun ? args.toSpliced(args.length - leading.operands.length, 1) : args;
  const options = readOptions(own, valued, true);
  const [head, tail] = splitAtDashes(options.operands);
  // `-c production -- cmd`: the value of -c is optional, so it was read as an operand.
  const argv = options.has("c") && head.length === 1 && tail.length > 0 ? tail : options.operands;
  if (argv.length === 0) return;
  const files = options.values("e", "f", "file", "env-file");
  const loaded = await readEnvFiles(step, files.length > 0 ? files.toReversed() : [".env"]);
  const { assigned } = splitAssignments(options.values("v", "e", "env"));
  const env = (key: string): string | undefined => textAt(assigned, key) ?? step.variable(key) ?? textAt(loaded, key);
  return step.with({ env }).run(argv);
};

/** `{1}` and `{@}` stand for the arguments after `--`. */
const fillPlaceholders = (text: string, args: readonly string[]): string =>
  text.replace(/\{(\d+|[@*])\}/g, (_, key: string) =>
    (/\d/.test(key) ? args.slice(Number(key) - 1, Number(key)) : args).map(quote).join(" "),
  );

export const runAll: Program = async (args, step) => {
  const [own, passed] = splitAtDashes(args);
  const found = await nearestPackage(step);
  for (const task of readOptions(own, "max-parallel npm-path").operands) {
    const [pattern = "", ...words] = fillPlaceholders(task, passed).split(" ");
    for (const name of matchTaskNames(pattern, found ? scriptNames(found) : [])) {
      await runShell(step.with({ captured: false }), ["npm run", quote(name), ...words].join(" "));
    }
  }
};

/** `npm:build` is short for `npm run build`, and `npm:lint:*(!fix)` for each script that matches. */
async function spellOutShortcut(step: Step, command: string): Promise<string[]> {
  const [, tool, pattern = "", omitted, rest] =
    /^(npm|yarn|pnpm|bun|node|deno):([^\s(]+)(?:\(!(.*?)\))?(.*)$/s.exec(command) ?? [];
  if (tool === undefined) return [command];
  const found = pattern.includes("*") ? await nearestPackage(step) : undefined;
  const isKept = (name: string): boolean => !omitted?.split("|").some((part) => name.includes(part));
  const names = found ? scriptNames(found).filter(nameMatcher(pattern)).filter(isKept) : [pattern];
  return names.map(
    (name) => `${tool === "deno" ? "deno task" : `${tool.replace("node", "npm")} run`} ${quote(name)}${rest}`,
  );
}

export const concurrently: Program = async (args, step) => {
  const valued =
    "n names name-separator c prefix-colors p prefix l prefix-length t timestamp-format m max-processes s success hide restart-tries restart-after kill-signal default-input-target teardown";
  const passes = args.includes("-P") || args.includes("--passthrough-arguments");
  const [own, passed] = passes ? splitAtDashes(args) : [args, []];
  const options = readOptions(own, valued);
  for (const command of [...options.operands, ...options.values("teardown")]) {
    for (const text of await spellOutShortcut(step, passes ? fillPlaceholders(command, passed) : command)) {
      await step.maybe(() => runInSystemShell(step.with({ nested: true, captured: false }), text));
    }
  }
};

/** A script that reads `wireit` has its command under the same name in the package's `wireit` table. */
export const wireit: Program = async (_args, step) => {
  const config = field((await nearestPackage(step))?.manifest, "wireit", step.variable("npm_lifecycle_event") ?? "");
  for (const item of listAt(config, "dependencies")) {
    const needed = textAt(field(item, "script") ?? item) ?? "";
    const [, folder = ".", script = needed] = /^(\.[^:]*):(.*)$/.exec(needed) ?? [];
    await step.run(["npm", "run", "--prefix", folder, script]);
  }
  await runInSystemShell(step.with({ env: textTableAt(config, "env") }), textAt(config, "command") ?? "");
};
