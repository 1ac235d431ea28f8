// Becomes dist/hook.js. Compiling the hook takes longer than a verdict, so this starts it from V8's code cache.
// Node's own cache would not do: it holds a module's top level only, and none of the functions that a call runs.
import { accessSync, constants, mkdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { Script } from "node:vm";
import { belayHome, thisProcess } from "../store/caller.ts";
import type * as Hook from "./main.ts";

/** See scripts/hook-bundle.ts. */
type Modules = Record<string, (module: { exports: unknown }, require: (id: string) => unknown, folder: string) => void>;

const MAIN = "./hook-main.js";
/** An everyday call uses none of these, and each takes milliseconds to load. */
const LOADED_ON_USE = new Set(["node:crypto", "node:os", "node:child_process", "node:timers/promises"]);
/** A call that was held has no time left to make a cache. */
const LATEST_REHEARSAL_S = 5;

const cacheFolder = join(belayHome(thisProcess()), "code-cache");
const { size, ctimeMs } = statSync(join(__dirname, MAIN));

/** V8 checks only the length of the source, so the name tells one bundle from another. */
const cachePath = (file: string): string =>
  join(cacheFolder, [size, ctimeMs, process.versions.v8, process.arch, basename(file, ".js")].join("-"));

function readCache(file: string): Buffer | undefined {
  try {
    return readFileSync(cachePath(file));
  } catch {
    return undefined;
  }
}

const onUse = (id: string): unknown =>
  new Proxy(
    {},
    {
      get: (_, key) => Reflect.get(require(id), key),
      ownKeys: () => Reflect.ownKeys(require(id)),
      getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
    },
  );

function loadHook(compile: (source: string, file: string) => Script): typeof Hook {
  const modules: Modules = {};
  const loaded = new Map<string, { exports: unknown }>();
  function load(id: string): unknown {
    if (!id.startsWith("./")) return LOADED_ON_USE.has(id) ? onUse(id) : require(id);
    if (!loaded.has(id)) {
      const module = { exports: {} };
      loaded.set(id, module);
      if (!modules[id])
        Object.assign(modules, compile(readFileSync(join(__dirname, id), "utf8"), id).runInThisContext());
      modules[id]?.(module, load, __dirname);
    }
    return loaded.get(id)?.exports;
  }
  return load(MAIN) as typeof Hook;
}

/** From a second copy that runs only everyday calls, so that the cache holds what they need and no more. */
async function writeCache(): Promise<void> {
  mkdirSync(cacheFolder, { recursive: true, mode: 0o700 });
  accessSync(cacheFolder, constants.W_OK);
  const scripts = new Map<string, Script>();
  const hook = loadHook((source, file) => {
    // Under the same name, V8 would hand back the first copy's code.
    const script = new Script(source, { filename: `${file} (rehearsal)` });
    scripts.set(file, script);
    return script;
  });
  await hook.rehearse();
  // The main file goes last, as its cache stands for all.
  for (const [file, script] of [...scripts].reverse()) hook.keepCodeCache(cachePath(file), script.createCachedData());
}

async function start(): Promise<void> {
  let isCached = false;
  const hook = loadHook((source, file) => {
    const script = new Script(source, { filename: file, cachedData: readCache(file) });
    if (file === MAIN) isCached = script.cachedDataRejected === false;
    return script;
  });
  const exitCode = await hook.main(process.argv.slice(2));
  // Without a cache the hook is only slower. The service's V8 flags would make one that no hook can use.
  if (!isCached && process.argv[2] !== "service" && process.uptime() < LATEST_REHEARSAL_S)
    await writeCache().catch(() => undefined);
  // Work that overran the deadline may still be going.
  process.exit(exitCode);
}

void start();
