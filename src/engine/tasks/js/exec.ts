// npx and its like, which run a package's program.
import { parseOptions } from "../../programs/options.ts";
import type { Program, Step } from "../../step.ts";
import type { Stream } from "../../text.ts";
import { runInSystemShell } from "./packages.ts";

/** Packages whose program has another name than the rule in `programOf` gives. */
const PROGRAMS = new Map([
  ["@angular/cli", "ng"],
  ["@changesets/cli", "changeset"],
  ["@go-task/cli", "task"],
  ["@nestjs/cli", "nest"],
  ["aws-cdk", "cdk"],
  ["del-cli", "del-cli"],
  ["firebase-tools", "firebase"],
]);

/** `rimraf@6` gives `rimraf`, `@vscode/vsce` `vsce`, `netlify-cli` `netlify` and `@railway/cli` `railway`. */
function programOf(specifier: string): string {
  const [, whole = "", scope, name] = /^(?:npm:)?((?:@([\w.-]+)\/)?(\w[\w.-]*))(?:@.*)?$/.exec(specifier) ?? [];
  if (name === undefined) return specifier;
  return PROGRAMS.get(whole) ?? (name === "cli" && scope ? scope : name.replace(/-cli$/, ""));
}

export async function runPackage(step: Step, [specifier, ...args]: readonly string[]): Promise<Stream | void> {
  if (specifier !== undefined) return step.run([programOf(specifier), ...args]);
}

/** What follows `dlx`, `bunx` or pnpm's `exec`. With `-c` it is shell text. */
export const dlx: Program = (args, step) => {
  const options = parseOptions(args, { valued: ["p", "package", "allow-build", "reporter"], stopAtOperand: true });
  if (options.has("c", "shell-mode")) return runInSystemShell(step, options.operands.join(" "));
  return runPackage(step, options.operands);
};

/** `npm create vite@latest app` runs the package `create-vite`. */
export async function runStarter(step: Step, args: readonly string[]): Promise<Stream | void> {
  const [starter = "", ...rest] = args.filter((arg) => arg !== "--");
  if (/^\w/.test(starter)) return runPackage(step, [`create-${starter}`, ...rest]);
}
