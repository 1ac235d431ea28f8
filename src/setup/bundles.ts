// Hooks never point into an extension or package folder, which moves with each update. They use a copy in Belay's home.
import { createHash } from "node:crypto";
import { chmodSync, existsSync, readdirSync, readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, relative } from "node:path";
import { compareVersions } from "compare-versions";
import { servicePath } from "../service/address.ts";
import { belayHome, type Caller } from "../store/caller.ts";
import { unlessMissing } from "../store/errors.ts";
import { listFolder, makePrivateFolder, replaceFile } from "../store/private-files.ts";
import { BUNDLES_FOLDER, launcherPath, RUNTIMES_FILE } from "./commands.ts";
import { launcherText } from "./launcher.ts";
import { readRecord, type RecordedOwner } from "./record.ts";

/** One installed copy of Belay: an editor's extension, or the npm package. */
export interface Owner {
  /** The same across its updates. */
  readonly id: string;
  readonly version: string;
  /** The folder that holds its `hook.js`. */
  readonly bundle: string;
  readonly runtime: string;
  readonly electron: boolean;
}

const HOOK_FILES = /^hook|^package\.json$|\.wasm$/;
/** Each version brings its own launcher, which takes the fixed path while that version serves. */
const OWN_LAUNCHER = "launcher";

const bundlesFolder = (caller: Caller): string => join(belayHome(caller), BUNDLES_FOLDER);

function ensureFile(path: string, data: string | Buffer, mode = 0o600): void {
  const isSame = unlessMissing(() => readFileSync(path))?.equals(Buffer.from(data));
  if (isSame) return chmodSync(path, mode);
  makePrivateFolder(dirname(path));
  replaceFile(path, data, { mode });
}

/** A package manager's link to Node outlives the versioned file behind it. */
function linksOnPath(caller: Caller, runtime: string): string[] {
  return (caller.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, basename(runtime)))
    .filter((path) => isAbsolute(path) && !path.includes("node_modules") && existsSync(path))
    .filter((path) => realpathSync(path) === runtime);
}

/** Copies the owner's bundle into Belay's home, or mends the copy. */
export function storeBundle(caller: Caller, { id, version, bundle: source, runtime, electron }: Owner): RecordedOwner {
  if (!existsSync(join(source, "hook.js"))) throw new Error(`${source} has no hook.js. Install Belay again.`);
  const files = readdirSync(source, { recursive: true, encoding: "utf8" })
    .filter((name) => HOOK_FILES.test(name) && statSync(join(source, name)).isFile())
    .sort()
    .map((name) => [name, readFileSync(join(source, name))] as const);
  const hash = files.reduce((sum, [name, bytes]) => sum.update(name).update(bytes), createHash("sha256"));
  const bundle = `${version}-${hash.digest("hex").slice(0, 12)}`;
  for (const [name, bytes] of files) ensureFile(join(bundlesFolder(caller), bundle, name), bytes);
  ensureFile(join(bundlesFolder(caller), bundle, OWN_LAUNCHER), launcherText(caller, bundle));
  return { id, version, source, bundle, runtimes: [...new Set([runtime, ...linksOnPath(caller, runtime)])], electron };
}

/** The highest version whose copy is still there; of equal ones, the last to arrive. */
export const servingOwner = (caller: Caller, owners: readonly RecordedOwner[]): RecordedOwner | undefined =>
  owners
    .filter(({ bundle }) =>
      ["hook.js", OWN_LAUNCHER].every((name) => existsSync(join(bundlesFolder(caller), bundle, name))),
    )
    .sort((a, b) => compareVersions(a.version, b.version))
    .at(-1);

/** The hook program that the launcher starts, once Belay is set up. */
export function readServingProgram(caller: Caller): string | undefined {
  const serving = servingOwner(caller, readRecord(caller).owners);
  return serving && join(bundlesFolder(caller), serving.bundle, "hook.js");
}

/** Node comes first, as it starts faster than an editor does. */
export const runtimesOf = (owners: readonly RecordedOwner[]): string[] => [
  ...new Set(owners.toSorted((a, b) => Number(a.electron) - Number(b.electron)).flatMap(({ runtimes }) => runtimes)),
];

/** Points the launcher at the serving owner's bundle, or removes it when there is none. */
export function serve(caller: Caller, owners: readonly RecordedOwner[]): void {
  const serving = servingOwner(caller, owners);
  const runtimes = join(belayHome(caller), RUNTIMES_FILE);
  const replaced = unlessMissing(() => readFileSync(launcherPath(caller), "utf8"));
  if (!serving) {
    for (const path of [launcherPath(caller), runtimes, bundlesFolder(caller), servicePath(caller)])
      rmSync(path, { recursive: true, force: true });
    return;
  }
  // cmd garbles a user's name that is not ASCII, and a path relative to Belay's home leaves the name out.
  const spell = (path: string): string => (caller.platform === "win32" ? relative(belayHome(caller), path) : path);
  ensureFile(runtimes, `${runtimesOf(owners).map(spell).join("\n")}\n`);
  ensureFile(launcherPath(caller), readFileSync(join(bundlesFolder(caller), serving.bundle, OWN_LAUNCHER)), 0o700);
  for (const name of listFolder(bundlesFolder(caller))) {
    // A held call may still load parts of the bundle that served until now, so that one goes next time.
    const isNeeded = owners.some(({ bundle }) => bundle === name) || replaced?.includes(name);
    if (!isNeeded) rmSync(join(bundlesFolder(caller), name), { recursive: true, force: true });
  }
}
