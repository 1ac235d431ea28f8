import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { build, type BuildOptions } from "esbuild";
import { embedGrammar } from "./embed-grammar.ts";
import { buildHook } from "./hook-bundle.ts";
import { SDK_FILE, SDK_SOURCE, separateSdk } from "./separate-sdk.ts";
import { buildSplit } from "./split-bundle.ts";

// The editor runs these on its own Node 22.
const forNode: BuildOptions = {
  bundle: true,
  platform: "node",
  target: "node22",
  format: "cjs",
  mainFields: ["module", "main"],
  external: ["vscode"],
  plugins: [embedGrammar, separateSdk],
  minify: true,
  logLevel: "warning",
};

const forWebview: BuildOptions = { bundle: true, target: "chrome142", minify: true, logLevel: "warning" };

const bundles: BuildOptions[] = [
  { ...forNode, entryPoints: ["src/cli/main.ts"], outfile: "dist/cli.js" },
  { ...forNode, entryPoints: ["src/hook/start.ts"], outfile: "dist/hook.js" },
  { ...forNode, entryPoints: ["src/extension/uninstall.ts"], outfile: "dist/uninstall.cjs" },
  { ...forNode, entryPoints: ["src/mcp-sync/wrapper/main.ts"], outfile: "dist/belay-mcp-run.cjs" },
  { ...forNode, entryPoints: [SDK_SOURCE], outfile: `dist/${SDK_FILE}` },
  { ...forWebview, entryPoints: ["src/webview/main.ts", "src/webview/panel.css"], outdir: "dist/webview" },
];

mkdirSync("dist", { recursive: true });
writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
await Promise.all(bundles.map((bundle) => build(bundle)));
await buildHook(forNode);
await buildSplit(forNode, "extension", "src/extension/main.ts", { "extension-mcp": "src/mcp-server/main.ts" });
chmodSync("dist/cli.js", 0o755);
