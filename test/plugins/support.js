import { spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32, deflateRawSync } from "node:zlib";
import { onTestFinished } from "vitest";
import { makeSandbox, writeFiles } from "../support/sandbox.js";

export { treeOf } from "../evolve/support.js";

export const CLI = join(import.meta.dirname, "../../dist/cli.js");
export const OUTPUT = "dist/antigravity-plugin";
export const INSTALLED = ".agents/plugins/shop-kit";
export const TOKEN = ["ghp", "R8kq2LmZ7vXw4TnB9cYd3FsH6jPa1UeG5oKi"].join("_");
export const STYLE = "# Style\n\nUse tabs.\n\nName things well.\n\nWrite tests.\n";

export const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

export const KIT = under(".agents", {
  VERSION: "2027.1.5\n",
  "hooks/plugin/gemini-extension.template.json":
    '{ "name": "shop-kit", "version": "x", "description": "For the shop" }',
  "hooks/plugin/GEMINI.md": "Be brief.\n",
  "hooks/gate.mjs": "console.log('{}');\n",
  "hooks.json":
    '{ "enabled": true, "PreToolUse": [{ "matcher": "run_command", "command": "node .agents/hooks/gate.mjs", "timeout": 10 }] }',
  "mcp_config.json":
    '// Servers\n{ "mcpServers": { "docs": { "command": "npx", "args": ["docs-mcp", "--api-key", "YOUR_API_KEY"] } } }',
  "rules/style.md": STYLE,
  "agent/tester.md": "You test.\n",
  "skills/deploy/SKILL.md": "Deploy with care.\n",
  "skills/deploy/check.sh": "echo checked\n",
  "workflows/plan.md": '---\ndescription: Make a "plan"\n---\nPlan it.\n',
  "memory/MEMORY.md": "Private.\n",
});

export function project(committed = KIT) {
  const box = makeSandbox({ committed: { ".gitignore": "dist\n", ...committed } });
  onTestFinished(box.remove);
  const caller = { env: box.env, cwd: box.workspace, platform: process.platform };
  const at = (name) => join(box.workspace, name);
  let sources = 0;
  return {
    ...box,
    at,
    caller,
    site: { caller, root: box.workspace },
    read: (name) => readFileSync(at(name), "utf8"),
    write: (files) => writeFiles(box.workspace, files),
    erase: (name) => rmSync(at(name), { recursive: true }),
    belay: (...args) =>
      spawnSync(process.execPath, [CLI, ...args], { cwd: box.workspace, env: box.env, encoding: "utf8" }),
    /** A new folder outside the workspace. */
    source(files) {
      const folder = join(box.root, `source-${sources++}`);
      writeFiles(folder, files);
      return folder;
    },
    archive(entries) {
      const path = join(box.root, `source-${sources++}.zip`);
      writeFileSync(path, rawZip(entries));
      return path;
    },
  };
}

const fields = (...pairs) =>
  Buffer.concat(
    pairs.map(([bytes, value]) => {
      const field = Buffer.alloc(bytes);
      field.writeUIntLE(value, 0, bytes);
      return field;
    }),
  );

/** Entries are `[name, text, { mode, size, flags }]`. A zip library would refuse to write the bad ones. */
export function rawZip(entries) {
  const [bodies, directory] = [[], []];
  let offset = 0;
  for (const [name, text, { mode = 0o100644, size, flags = 0 } = {}] of entries) {
    const [data, label] = [Buffer.from(text), Buffer.from(name)];
    const packed = data.length > 0 ? deflateRawSync(data) : data;
    const method = data.length > 0 ? 8 : 0;
    const sizes = fields([4, crc32(data)], [4, packed.length], [4, size ?? data.length], [2, label.length], [2, 0]);
    const common = Buffer.concat([fields([2, 20], [2, 0x800 | flags], [2, method], [4, 0]), sizes]);
    bodies.push(Buffer.concat([fields([4, 0x04034b50]), common, label, packed]));
    directory.push(
      fields([4, 0x02014b50], [2, 0x314]),
      common,
      fields([6, 0], [4, mode * 2 ** 16], [4, offset]),
      label,
    );
    offset += bodies.at(-1).length;
  }
  const listing = Buffer.concat(directory);
  const counts = [2, entries.length];
  return Buffer.concat([
    ...bodies,
    listing,
    fields([4, 0x06054b50], [4, 0], counts, counts, [4, listing.length], [4, offset], [2, 0]),
  ]);
}
