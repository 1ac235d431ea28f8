// The way of a call under a manifest. Loaded only when one is in force.
import type { Action } from "../engine/action.ts";
import type { ToolCall } from "../hosts/protocol.ts";
import { ToolArguments } from "../hosts/tool-arguments.ts";
import { loadManifest } from "../manifest/load.ts";
import type { Scene } from "./scene.ts";

const PLACE_KEYS = ["path", "paths", "dir_path", "directory", "target_directory", "DirectoryPath", "SearchDirectory"];

/** `sources` are built-in names or files. A file that cannot be used is read-only, and one of the scene's problems. */
export function underManifests(scene: Scene, sources: readonly string[]): Scene {
  const loaded = sources.map((file) => ({ file, ...loadManifest(scene.caller, file) }));
  const problems = loaded.flatMap(({ file, problem }) =>
    problem ? [{ kind: "invalid", file, message: problem } as const] : [],
  );
  const manifests = [...(scene.manifests ?? []), ...loaded.map(({ manifest }) => manifest)];
  return { ...scene, manifests, problems: [...scene.problems, ...problems] };
}

/** Listing files and searching the web lose nothing, so adapters give them no action. A manifest covers them too. */
export function withQuietActions(call: ToolCall): ToolCall {
  if (call.actions.length > 0 || call.pastLimit !== undefined) return call;
  const name = call.tool.toLowerCase().replaceAll("_", "");
  if (/websearch|searchweb/.test(name)) return { ...call, actions: [{ kind: "mcp", tool: "web_search", args: {} }] };
  if (!/glob|grep|^ls$|^rg$|listdir|filesearch|findbyname/.test(name)) return call;
  const args = new ToolArguments(call.args);
  const [base = "."] = args.texts(PLACE_KEYS).filter(Boolean);
  // A pattern for file names can lead out of the folder by itself.
  const start = name.includes("glob")
    ? args.texts(["pattern", "glob_pattern"]).map((glob) => glob.replace(/[*?[{].*/s, ""))
    : [];
  const reached = start.filter(Boolean).map((path) => (/^(?:[/\\~]|[A-Za-z]:)/.test(path) ? path : `${base}/${path}`));
  const places = [...args.texts(PLACE_KEYS).filter(Boolean), ...reached];
  return { ...call, actions: (places.length > 0 ? places : [base]).map((path): Action => ({ kind: "read", path })) };
}
