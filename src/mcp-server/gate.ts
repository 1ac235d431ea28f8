// What is asked of every call, whatever the client was offered.
import type { Action } from "../engine/action.ts";
import { allowsTool, READ_ONLY, SAFE, type Manifest } from "../engine/manifest/manifest.ts";
import { judgeIn, openScene } from "../guard/scene.ts";
import { isRestricted } from "../guard/windows.ts";
import { sourcesFor } from "../manifest/access.ts";
import { loadManifest } from "../manifest/load.ts";
import type { Session, Tool } from "./tool.ts";

/** The person's switch, and a peer's own. A peer with no manifest, or a broken one, is read-only. */
export const manifestsOf = ({ caller, peer }: Session): Manifest[] =>
  [...sourcesFor(caller), ...(peer ? [peer.manifest ?? "read-only"] : [])].map(
    (source) => loadManifest(caller, source).manifest,
  );

export const isAllowedBy = (manifest: Manifest, { name, changes }: Tool): boolean =>
  manifest === READ_ONLY || manifest === SAFE
    ? !changes
    : allowsTool(manifest, name) || allowsTool(manifest, `mcp__belay__${name}`);

/** Throws to refuse. */
export async function admit(session: Session, tool: Tool): Promise<void> {
  const { caller, root } = session;
  const { name, reads = [], writes = [] } = tool;
  const manifests = manifestsOf(session);
  const against = manifests.find((manifest) => !isAllowedBy(manifest, tool));
  if (against) throw new Error(`The manifest "${against.name}" does not allow ${name}.`);
  if ((tool.changes || reads.length > 0) && isRestricted(caller, root))
    throw new Error("The folder is open in Restricted Mode.");
  if (writes.length === 0 && (reads.length === 0 || manifests.length === 0)) return;

  const actions = [
    ...reads.map((path): Action => ({ kind: "read", path })),
    ...writes.map((path): Action => ({ kind: "write", path, content: { kind: "sketch", text: "" } })),
  ];
  // The tool itself has been allowed by name, so only the manifests' paths are left to hold it to.
  const scene = {
    ...(await openScene(caller, root, [root])),
    manifests: manifests.map((each) => ({ ...each, tools: ["*"] })),
  };
  // An ask is met by the review that every write waits for.
  const denial = (await judgeIn(scene, actions)).findings.find(({ decision }) => decision === "deny");
  if (denial) throw new Error(`${name} is denied: it ${denial.detail} [${denial.rule}].`);
}
