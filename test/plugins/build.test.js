import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync, symlinkSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { buildPlugin, verifyPlugin } from "../../src/plugins/index.ts";
import { KIT, OUTPUT, project, TOKEN, treeOf } from "./support.js";

const sha256 = (data) => createHash("sha256").update(data).digest("hex");

test("builds the layout that Antigravity loads", async () => {
  const box = project();
  expect(await buildPlugin(box.site)).toMatchObject({ name: "shop-kit", version: "2027.1.5", notes: [] });
  const json = (name) => JSON.parse(box.read(`${OUTPUT}/${name}`));
  const { version, files } = json("PLUGIN_CONTENTS.json");
  expect(version).toBe("2027.1.5");
  expect(files.map(({ path }) => path).join(" ")).toBe(
    ".belay-build agents/tester.md commands/shop-kit/plan.toml hooks.json hooks/gate.mjs mcp_config.json plugin.json " +
      "rules/shop-kit-context.md rules/style.md skills/deploy/SKILL.md skills/deploy/check.sh",
  );
  for (const file of files) expect(sha256(box.read(`${OUTPUT}/${file.path}`))).toBe(file.sha256);
  expect(json("plugin.json")).toEqual({ name: "shop-kit", description: "For the shop" });
  const hooks = [{ type: "command", command: "node hooks/gate.mjs", timeout: 10 }];
  expect(json("hooks.json")).toEqual({
    "shop-kit": { enabled: true, PreToolUse: [{ matcher: "run_command", hooks }] },
  });
  expect({ ...parse(box.read(`${OUTPUT}/commands/shop-kit/plan.toml`)) }).toEqual({
    description: 'Make a "plan"',
    prompt: "Plan it.\n\n{{args}}\n",
  });
  expect(statSync(box.at(`${OUTPUT}/skills/deploy/check.sh`)).mode & 0o100).toBe(0o100);
  expect(await verifyPlugin(box.site)).toMatchObject({ ok: true, problems: [], notes: [] });
});

test("another checkout, time zone and line ending give the same zip", async () => {
  const first = await buildPlugin(project().site, { zip: true });
  const other = project(
    Object.fromEntries(Object.entries(KIT).map(([name, text]) => [name, `\uFEFF${text.replaceAll("\n", "\r\n")}`])),
  );
  other.env.TZ = "Pacific/Kiritimati";
  const second = JSON.parse(other.belay("plugin", "build", "--zip", "--json").stdout);
  expect([second.sha256, second.zip.sha256]).toEqual([first.sha256, sha256(readFileSync(first.zip.path))]);
  expect(other.read(`${OUTPUT}.zip.sha256`)).toBe(`${first.zip.sha256}  antigravity-plugin.zip\n`);
  expect(await verifyPlugin(other.site, { path: first.zip.path })).toMatchObject({ ok: true });
});

test.for([
  ["a token", { ".agents/rules/ci.md": `One\nUse ${TOKEN}\n` }, /rules\/ci.md:2 holds a credential/],
  [
    "a key in the MCP list",
    { ".agents/mcp_config.json": '{"mcpServers":{"a":{"env":{"API_KEY":"k7Qp2zX9mW4v"}}}}' },
    /mcp_config.json:1 holds/,
  ],
  ["a key in UTF-16", { ".agents/skills/a.txt": Buffer.from(`\uFEFF${TOKEN}`, "utf16le") }, /a.txt:1 holds/],
  ["a .env file", { ".agents/skills/.env": "DB=k7Qp2zX9mW4v\n" }, /\.env:1 holds/],
  ["an empty version", { ".agents/VERSION": "" }, /VERSION must hold/],
  ["broken hooks", { ".agents/hooks.json": "{\n[" }, /hooks.json:2 is not valid JSON/],
  [
    "a hook script that stays behind",
    { ".agents/hooks.json": '{"Stop":[{"command":"sh .agents/x.sh"}]}' },
    /not part of the plugin/,
  ],
])("%s stops the build", async ([, files, message]) => {
  const box = project();
  box.write(files);
  const error = await buildPlugin(box.site).catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain(TOKEN);
  expect(existsSync(box.at("dist"))).toBe(false);
});

test("made-up passwords and the environment's values are no credentials", async () => {
  const box = project({
    ...KIT,
    ".agents/rules/db.md": 'password = "hunter2abc"\npostgres://me:password123@localhost\nvalue-of-mine-77\n',
  });
  box.env.MY_TOKEN = "value-of-mine-77";
  expect((await buildPlugin(box.site)).files).toBe(13);
});

test("follows a link within the repository, and no other", async () => {
  const box = project({ ...KIT, "docs/shared.md": "Shared.\n" });
  symlinkSync("../../docs/shared.md", box.at(".agents/rules/shared.md"));
  await buildPlugin(box.site);
  expect(box.read(`${OUTPUT}/rules/shared.md`)).toBe("Shared.\n");
  const targets = [
    [join(box.home, ".gitconfig"), /leads out/],
    [box.at(".git/config"), /may hold credentials/],
    ["..", /circle/],
  ];
  for (const [target, message] of targets) {
    symlinkSync(target, box.at(".agents/rules/link"));
    await expect(buildPlugin(box.site)).rejects.toThrow(message);
    unlinkSync(box.at(".agents/rules/link"));
  }
});

test("empties only a folder that it made", async () => {
  const box = project({ ...KIT, "notes/mine.md": "Mine.\n", "notes/.belay-build": "" });
  const before = treeOf(box.workspace);
  await expect(buildPlugin(box.site, { output: "notes" })).rejects.toThrow(/did not make/);
  await expect(buildPlugin(box.site, { output: "." })).rejects.toThrow(/overlaps/);
  expect(treeOf(box.workspace)).toEqual(before);
  await buildPlugin(box.site);
  box.write({ [`${OUTPUT}/extra.md`]: "" });
  await buildPlugin(box.site);
  box.env.BELAY_HOME = join(box.root, "another home");
  await buildPlugin(box.site);
  expect(await verifyPlugin(box.site)).toMatchObject({ ok: true });
});

test.for([
  ["The inventory PLUGIN_CONTENTS.json is missing.", (box) => box.erase(`${OUTPUT}/PLUGIN_CONTENTS.json`)],
  ["rules/style.md was changed.", (box) => box.write({ [`${OUTPUT}/rules/style.md`]: "Other" })],
  ["rules/style.md is missing.", (box) => box.erase(`${OUTPUT}/rules/style.md`)],
  ["x.md is extra: the inventory does not list it.", (box) => box.write({ [`${OUTPUT}/x.md`]: "" })],
  [
    "Its version is 2027.1.5, and .agents/VERSION says 2027.2.1.",
    (box) => box.write({ ".agents/VERSION": "2027.2.1" }),
  ],
  ["rules/style.md is stale: its source has changed.", (box) => box.write({ ".agents/rules/style.md": "New" })],
  ["rules/new.md is stale: its source is new.", (box) => box.write({ ".agents/rules/new.md": "New" })],
  ["agents/tester.md is stale: its source is gone.", (box) => box.erase(".agents/agent")],
])("verify says: %s", async ([problem, spoil]) => {
  const box = project();
  await buildPlugin(box.site);
  spoil(box);
  expect(await verifyPlugin(box.site)).toMatchObject({ ok: false, problems: [problem] });
});

test("verify reads AG Kit's own build, and finds a credential that its inventory lists", async () => {
  const box = project({ ".agents/VERSION": "2026.3.4\n", ".agents/rules/a.md": "A\n" });
  const files = { "rules/a.md": "A\n", "gemini-extension.json": "{}", "mcp_config.example.json": `{"key":"${TOKEN}"}` };
  const listed = Object.entries(files).map(([path, text]) => ({ path, sha256: sha256(text) }));
  const path = box.source({ ...files, "PLUGIN_CONTENTS.json": JSON.stringify({ version: "2026.3.4", files: listed }) });
  expect((await verifyPlugin(box.site, { path })).problems).toEqual(["mcp_config.example.json:1 holds a credential."]);
});

test("reports uncommitted changes and another branch", async () => {
  const box = project();
  box.git("switch", "-c", "trial");
  box.write({ ".agents/rules/new.md": "New\n", ".agents/memory/MEMORY.md": "No part of it" });
  await buildPlugin(box.site);
  expect(await verifyPlugin(box.site)).toMatchObject({
    ok: true,
    notes: [
      "Built from uncommitted changes: .agents/rules/new.md.",
      "Built from the branch trial, not the default branch main.",
    ],
  });
});
