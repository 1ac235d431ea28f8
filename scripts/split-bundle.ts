import { globSync, rmSync, writeFileSync } from "node:fs";
import { build, transform, type BuildOptions } from "esbuild";

/**
 * Writes dist/NAME.cjs, with what it takes through `await import()` in files of their own, so that starting it
 * compiles none of that. esbuild splits only ES modules, so each part is turned into CommonJS afterwards.
 * `programs` are further entry points that share those parts.
 */
export async function buildSplit(
  options: BuildOptions,
  name: string,
  entry: string,
  programs: Record<string, string>,
): Promise<void> {
  const { outputFiles } = await build({
    ...options,
    entryPoints: { [name]: entry, ...programs },
    format: "esm",
    splitting: true,
    chunkNames: `${name}-[hash]`,
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    write: false,
  });
  for (const stale of globSync(`dist/${name}-*.cjs`)) rmSync(stale);
  const { target, minify } = options;
  for (const { path, text } of outputFiles) {
    const { code } = await transform(text, { target, minify, format: "cjs", supported: { "dynamic-import": false } });
    writeFileSync(path, code);
  }
}
