import { lstatSync } from "node:fs";
import { join } from "node:path";
import { builtInPolicy, type LayeredPolicy } from "../engine/policy/layers.ts";
import type { Policy } from "../engine/policy/policy.ts";
import { belayHome, type Caller } from "../store/caller.ts";
import { errorCode, errorMessage } from "../store/errors.ts";
import type { ParsedLayer } from "./parse.ts";

/** Why a policy file, or a part of it, is not in force. */
export interface PolicyProblem {
  readonly kind: "invalid" | "unapproved";
  readonly file: string;
  readonly line?: number;
  /** Whole, with file and line. */
  readonly message: string;
}

export interface LoadedPolicy {
  readonly policy: Policy;
  readonly problems: readonly PolicyProblem[];
}

type Layer = { readonly file: string } & (
  | { readonly failure: string }
  /** `obstacle` says why it may not loosen anything, and is absent once it may. */
  | { readonly text: string; readonly obstacle?: string }
);

const MOST_REMEMBERED = 32;
/** By the layers' whole text, since a file's time and size can stay the same across a change. */
const remembered = new Map<string, LoadedPolicy>();

export const userPolicyPath = (caller: Caller): string => join(belayHome(caller), "policy.json");

export const workspacePolicyPath = (root: string): string => join(root, ".belay", "policy.json");

const KIT_FILE = join(".agent", "kit.json");

/** `root` is absent for the person's own file, which needs no approval. */
async function readLayer(caller: Caller, file: string, root?: string): Promise<Layer[]> {
  try {
    if (!lstatSync(file, { throwIfNoEntry: false })) return [];
    const { readSubject } = await import("../trust/trust.ts");
    const subject = readSubject(file);
    if (root === undefined) return [{ file, text: subject.text }];
    const standing = (await import("../trust/workspace-file.ts")).standingIn(caller, root, subject);
    const obstacle = {
      trusted: undefined,
      unknown: 'until you approve the file with "belay trust"',
      changed: 'because the file changed after it was approved. Approve it again with "belay trust"',
      elsewhere: "because the file is a link that leaves the workspace",
    }[standing];
    return [{ file, text: subject.text, obstacle }];
  } catch (error) {
    return errorCode(error) === "ENOTDIR" ? [] : [{ file, failure: errorMessage(error) }];
  }
}

async function addLayer(policy: LayeredPolicy, layer: Layer): Promise<[LayeredPolicy, PolicyProblem?]> {
  const { file } = layer;
  const invalid = ({ line, message }: { line?: number; message: string }): [LayeredPolicy, PolicyProblem] => [
    policy,
    { kind: "invalid", file, line, message: `${file}${line ? `:${line}` : ""}: ${message}. The file is not in force.` },
  ];
  if ("failure" in layer) return invalid({ message: layer.failure.replace(`${file} `, "it ").replace(/\.$/, "") });
  const parse = file.endsWith(KIT_FILE)
    ? (await import("./kit.ts")).parseKit
    : (await import("./parse.ts")).parsePolicy;
  try {
    const parsed: ParsedLayer = parse(layer.text);
    if ("line" in parsed) return invalid(parsed);
    const extended = policy.extend(parsed.file, layer.obstacle === undefined);
    if ("faults" in extended) return invalid(parsed.place(extended.faults[0]));
    if (parsed.skipped?.[0]) {
      const { line, message } = parsed.place(parsed.skipped[0]);
      return [
        extended.policy,
        { kind: "invalid", file, line, message: `${file}:${line}: ${message}. It is left out.` },
      ];
    }
    const [first, ...others] = extended.withheld;
    if (!first) return [extended.policy];
    const more = others.length > 0 ? `(and ${others.length} more) ` : "";
    const { line, message } = parsed.place({ path: first, message: `${more}loosens the policy, and is ignored` });
    return [
      extended.policy,
      { kind: "unapproved", file, line, message: `${file}:${line}: ${message} ${layer.obstacle}.` },
    ];
  } catch (error) {
    if (error instanceof RangeError) return invalid({ message: "it is nested too deeply" });
    throw error;
  }
}

async function mergeLayers(layers: readonly Layer[]): Promise<LoadedPolicy> {
  let policy = builtInPolicy();
  const problems: PolicyProblem[] = [];
  for (const layer of layers) {
    const [next, problem] = await addLayer(policy, layer);
    policy = next;
    if (problem) problems.push(problem);
  }
  return { policy, problems };
}

/** Reads the layers as they are now. A file with a problem leaves the others in force. */
export async function loadPolicy(caller: Caller, workspaceRoots: readonly string[]): Promise<LoadedPolicy> {
  const userFile = userPolicyPath(caller);
  const roots = [...new Set(workspaceRoots)].filter((root) => workspacePolicyPath(root) !== userFile);
  const read = [
    readLayer(caller, userFile),
    ...roots.flatMap((root) =>
      [join(root, KIT_FILE), workspacePolicyPath(root)].map((file) => readLayer(caller, file, root)),
    ),
  ];
  const layers = (await Promise.all(read)).flat();
  const key = JSON.stringify(layers);
  const loaded = remembered.get(key) ?? (await mergeLayers(layers));
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  remembered.set(key, loaded);
  return loaded;
}
