// Becomes dist/hook.js. Compiling the hook takes longer than a verdict, so this starts it from V8's code cache.
// Node's own cache would not do: it holds a module's top level only, and none of the functions that a call runs.
import { accessSync, constants, mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { belayHome, thisProcess } from "../store/caller.ts";
import type * as Hook from "./main.ts";

/** An everyday call uses none of these, and each takes milliseconds to load. */
const LOADED_ON_USE = new Set(["node:crypto", "node:os", "node:child_process", "node:timers/promises"]);

const bundle = join(__dirname, "hook-main.js");

const requireOnUse = (id: string): unknown =>
  LOADED_ON_USE.has(id)
    ? new Proxy(
        {},
        {
          get: (_, key) => Reflect.get(require(id), key),
          ownKeys: () => Reflect.ownKeys(require(id)),
          getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
        },
      )
    : require(id);

function load(filename: string, cachedData?: Buffer): { script: Script; hook: typeof Hook } {
  const source = `(function (module, require, __dirname, __filename) {${readFileSync(bundle, "utf8")}\n})`;
  const script = new Script(source, { filename, cachedData });
  const module = { exports: {} as typeof Hook };
  script.runInThisContext()(module, requireOnUse, __dirname, bundle);
  return { script, hook: module.exports };
}

/** V8 checks only the length of the source, so the name tells one bundle from another. */
function cachePath(): string {
  const { size, ctimeMs } = statSync(bundle);
  return join(belayHome(thisProcess()), "code-cache", `${size}-${ctimeMs}-${process.versions.v8}-${process.arch}`);
}

function readCache(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

/** From a second copy that runs only everyday calls, so that the cache holds what they need and no more. */
async function writeCache(path: string): Promise<void> {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  accessSync(dirname(path), constants.W_OK);
  const { script, hook } = load(`${bundle} (rehearsal)`);
  await hook.rehearse();
  hook.keepCodeCache(path, script.createCachedData());
}

async function start(): Promise<void> {
  const path = cachePath();
  const { script, hook } = load(bundle, readCache(path));
  const exitCode = await hook.main(process.argv.slice(2));
  // Without a cache the hook is only slower. A call that was held has no time left to make one.
  if (script.cachedDataRejected !== false && process.uptime() < 5) await writeCache(path).catch(() => undefined);
  // Work that overran the deadline may still be going.
  process.exit(exitCode);
}

void start();
