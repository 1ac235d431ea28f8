import { fromNative } from "../engine/paths.ts";
import { openScene } from "../guard/scene.ts";
import { recordEvent } from "../store/audit/record.ts";
import type { Caller } from "../store/caller.ts";
import { applyChanges } from "../store/changes.ts";
import { takeSnapshot } from "../undo/index.ts";
import type { Proposal } from "./proposal.ts";
import type { Regression } from "./regression.ts";
import { shadowTest, type ShadowResult } from "./shadow.ts";

const SNAPSHOT_MS = 60_000;

export interface Trial extends ShadowResult {
  /** Only after a pass. Call it once the person has said yes. Gives the id for `belay undo`. */
  readonly land?: () => Promise<string>;
}

async function land(caller: Caller, { root, summary, changes }: Proposal): Promise<string> {
  const { policy, places } = await openScene(caller, root, [root]);
  const title = `Landed a proposal: ${summary}`;
  const paths = changes.map(({ path }) => fromNative(path, caller.platform));
  const saved = await takeSnapshot(
    { caller, workspace: places.workspace, policy },
    { paths, repositories: [], onlyCopy: false },
    { title, deadline: performance.now() + SNAPSHOT_MS, evenIfAbsent: true },
  );
  if (saved.kind !== "saved") {
    throw new Error(
      `Nothing was changed, as there would be no undo: ${"reason" in saved ? saved.reason : "nothing was saved"}.`,
    );
  }
  const backup = (await applyChanges(caller, title, changes))?.id;
  await recordEvent(caller, {
    kind: "evolve",
    outcome: "approved",
    summary: title,
    workspace: root,
    snapshot: saved.id,
    backup,
  });
  return saved.id;
}

/** Shadow-tests a proposal. There is no other way to land one. */
export async function tryProposal(
  caller: Caller,
  proposal: Proposal,
  regression: Regression,
  signal?: AbortSignal,
): Promise<Trial> {
  const { root, summary, changes } = proposal;
  const result = await shadowTest(caller, { root, title: summary, changes, regression, signal });
  return result.outcome === "passed" ? { ...result, land: () => land(caller, proposal) } : result;
}
