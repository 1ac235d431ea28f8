// From a toolkit's files to a plugin's. The result depends on nothing else.
import { stringify } from "smol-toml";
import { parseDocument } from "yaml";
import * as z from "zod/mini";
import { readJson } from "../json.ts";
import { openAdmission } from "../limits.ts";
import { checkedName } from "../places.ts";
import { decode, jsonText, sortedEntries, treeFile, type Tree, type TreeFile } from "../tree.ts";
import { pluginHooks } from "./hooks.ts";
import { BUILD_MARK, INVENTORY } from "./inventory.ts";
import { versionOf } from "./sources.ts";

const DEFAULT_NAME = "agent-kit";
const IDENTITY_FILES = ["plugin.json", "hooks/plugin/plugin.json", "hooks/plugin/gemini-extension.template.json"];
const FRONT_MATTER = /^---\n([^]*?)\n---(?:\n|$)/;

const identitySchema = z.object({ name: z.optional(z.string()), description: z.optional(z.string()) });
const fieldsSchema = z.record(z.string(), z.unknown());

export interface Layout {
  readonly name: string;
  readonly version: string;
  readonly tree: Tree;
}

/** Where a source file is copied to, if it is. */
export function placeOf(source: string): string | undefined {
  if (/^(?:skills|agents|rules|scripts|hooks(?!\/plugin\/))\//.test(source)) return source;
  return source.startsWith("agent/") ? source.replace("agent/", "agents/") : undefined;
}

function commandOf(workflow: string, text: string): string {
  const [block = "", fields = ""] = FRONT_MATTER.exec(text) ?? [];
  const given = parseDocument(fields).get("description");
  const description = typeof given === "string" ? given : `The ${workflow} workflow`;
  return stringify({ description, prompt: `${text.slice(block.length).trim()}\n\n{{args}}\n` });
}

export function layOut(sources: Tree): Layout {
  const version = versionOf(sources);
  if (!version) throw new Error(".agents/VERSION must hold the version on one line, such as 2027.1.5.");
  function json<Value>(path: string, schema: z.ZodMiniType<Value>): Value | undefined {
    const file = sources.get(path);
    return file && readJson(`.agents/${path}`, file.data, schema);
  }
  const identity = IDENTITY_FILES.values()
    .map((path) => json(path, identitySchema))
    .find(Boolean);
  const name = checkedName(identity?.name ?? DEFAULT_NAME);

  const tree = new Map<string, TreeFile>();
  const admit = openAdmission();
  function add(path: string, file: TreeFile): void {
    admit(path, file.data.length);
    tree.set(path, file);
  }
  for (const [source, file] of sources) {
    const place = placeOf(source);
    const [, workflow] = /^workflows\/(.+)\.md$/i.exec(source) ?? [];
    if (place) add(place, file);
    if (workflow) add(`commands/${name}/${workflow}.toml`, treeFile(commandOf(workflow, decode(file.data))));
  }
  // A plugin has no context file. A rule that is always on does the same.
  const context = sources.get("hooks/plugin/GEMINI.md");
  if (context) add(`rules/${name}-context.md`, treeFile(`---\ntrigger: always_on\n---\n\n${decode(context.data)}`));
  // Antigravity's schema allows no other key, not even a version.
  add("plugin.json", treeFile(jsonText({ name, description: identity?.description })));
  const hooks = json("hooks.json", fieldsSchema);
  const bundled = (source: string): string | undefined => (sources.has(source) ? placeOf(source) : undefined);
  if (hooks) add("hooks.json", treeFile(jsonText(pluginHooks(hooks, name, bundled))));
  const servers = json("mcp_config.json", fieldsSchema);
  if (servers) add("mcp_config.json", treeFile(jsonText(servers)));
  add(BUILD_MARK, treeFile(`${name} ${version}\n`));

  const files = sortedEntries(tree).map(([path, { sha256 }]) => ({ path, sha256 }));
  const count = (folder: string): number => files.filter(({ path }) => path.startsWith(`${folder}/`)).length;
  const counts = {
    skills: count("skills"),
    agents: count("agents"),
    rules: count("rules"),
    workflows: count("commands"),
  };
  add(INVENTORY, treeFile(jsonText({ name, version, runtime: "antigravity", counts, files })));
  return { name, version, tree };
}
