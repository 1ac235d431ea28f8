// Programs that run what a project's own files define. Each model is loaded when its program is first met.
import { named } from "../programs/names.ts";
import type { Program, Programs } from "../step.ts";

function lazily<Name extends string>(
  names: string,
  load: () => Promise<Record<NoInfer<Name>, Program>>,
  exported: Name,
): Programs {
  const program: Program = async (args, step, name) => (await load())[exported](args, step, name);
  return named(names, program);
}

export const taskPrograms: Programs = {
  ...lazily("npm", () => import("./js/npm.ts"), "npm"),
  ...lazily("npx", () => import("./js/npm.ts"), "npx"),
  ...lazily("pnpm pn", () => import("./js/pnpm.ts"), "pnpm"),
  ...lazily("yarn yarnpkg", () => import("./js/yarn.ts"), "yarn"),
  ...lazily("bun", () => import("./js/bun.ts"), "bun"),
  ...lazily("deno", () => import("./js/deno.ts"), "deno"),
  ...lazily("pnpx pnx bunx corepack", () => import("./js/exec.ts"), "dlx"),
  ...lazily("turbo", () => import("./js/turbo.ts"), "turbo"),
  ...lazily("nx", () => import("./js/nx.ts"), "nx"),
  ...lazily("lerna", () => import("./js/nx.ts"), "lerna"),
  ...lazily("rimraf premove", () => import("./js/file-tools.ts"), "rimraf"),
  ...lazily("del-cli del", () => import("./js/file-tools.ts"), "delCli"),
  ...lazily("shx", () => import("./js/file-tools.ts"), "shx"),
  ...lazily("cross-env cross-env-shell", () => import("./js/launchers.ts"), "crossEnv"),
  ...lazily("dotenv dotenvx env-cmd", () => import("./js/launchers.ts"), "dotenv"),
  ...lazily("npm-run-all npm-run-all2 run-s run-p", () => import("./js/launchers.ts"), "runAll"),
  ...lazily("concurrently conc", () => import("./js/launchers.ts"), "concurrently"),
  ...lazily("wireit", () => import("./js/launchers.ts"), "wireit"),
  ...lazily("make gmake mingw32-make", () => import("./make/make.ts"), "make"),
  ...lazily("just", () => import("./just/just.ts"), "just"),
  ...lazily("mise", () => import("./mise/mise.ts"), "mise"),
  ...lazily("task go-task", () => import("./go-task.ts"), "goTask"),
  ...lazily("composer composer.phar", () => import("./composer.ts"), "composer"),
  ...lazily("poe", () => import("./python.ts"), "poe"),
  ...lazily("pdm", () => import("./python.ts"), "pdm"),
};
