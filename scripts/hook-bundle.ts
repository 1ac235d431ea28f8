import { globSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build, transform, type BuildOptions } from "esbuild";

const MAIN = "hook-main.js";

/**
 * Writes the hook in the form that src/hook/start.ts loads: each file is a table of CommonJS modules. What every call
 * needs is in dist/hook-main.js, and what is taken through `await import()` is in files of its own.
 */
export async function buildHook(options: BuildOptions, outdir = "dist"): Promise<void> {
  const { outputFiles, metafile } = await build({
    ...options,
    entryPoints: { "hook-main": "src/hook/main.ts" },
    format: "esm",
    splitting: true,
    chunkNames: "hook-[hash]",
    outdir,
    write: false,
    metafile: true,
  });
  const outputs = new Map(Object.entries(metafile.outputs).map(([path, output]) => [basename(path), output]));
  const everyday = new Set([MAIN]);
  for (const file of everyday) {
    for (const { path, kind, external } of outputs.get(file)?.imports ?? []) {
      if (kind === "import-statement" && !external) everyday.add(basename(path));
    }
  }

  const { target, minify } = options;
  const tables = new Map<string, string[]>();
  for (const { path, text } of outputFiles) {
    const name = basename(path);
    const { code } = await transform(text, { target, minify, format: "cjs", supported: { "dynamic-import": false } });
    const file = everyday.has(name) ? MAIN : name;
    tables.set(file, [...(tables.get(file) ?? []), `"./${name}": (function (module, require, __dirname) {${code}})`]);
  }
  for (const stale of globSync("hook-*.js", { cwd: outdir })) rmSync(join(outdir, stale));
  for (const [file, modules] of tables) writeFileSync(join(outdir, file), `({\n${modules.join(",\n")}\n})\n`);
}
