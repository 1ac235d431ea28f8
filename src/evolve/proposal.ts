import { join, win32 } from "node:path";
import * as z from "zod/mini";
import type { Action } from "../engine/action.ts";
import type { ShownFinding } from "../guard/request.ts";
import { judgeIn, openScene } from "../guard/scene.ts";
import { showFindings } from "../guard/show.ts";
import type { Caller } from "../store/caller.ts";
import { planChange, type PlannedChange } from "../store/changes.ts";
import { realPath } from "../store/real-path.ts";
import { loadRedactor } from "../store/redact/redactor.ts";
import { parseSettings } from "../trust/settings.ts";
import { readSubject } from "../trust/trust.ts";
import { placeInTree } from "./paths.ts";

const IDENTITY = "Personality/Identity.md";
const MILESTONES = "Memory/milestones.json";

const proposalSchema = z.strictObject({
  evolutionSummary: z.string().check(z.regex(/\S/, "must say why the change is wanted")),
  proposedIdentityUpdate: z.nullish(z.string()),
  /** A `content` of null removes the file. */
  proposedFileChanges: z.nullish(z.array(z.looseObject({ path: z.string(), content: z.nullable(z.string()) }))),
  newMilestones: z.nullish(z.array(z.looseObject({ type: z.string(), content: z.string() }))),
});

type ProposalFile = z.infer<typeof proposalSchema>;

export interface Proposal {
  readonly root: string;
  /** Its author's reason, redacted. */
  readonly summary: string;
  /** With real paths, all inside the working tree. */
  readonly changes: readonly PlannedChange[];
  /** What the guard would ask about, had an agent made these writes itself. */
  readonly findings: readonly ShownFinding[];
}

function withMilestones(path: string, before: string | undefined, added: readonly object[]): string {
  const text = before?.trim() || "[]";
  const earlier = parseSettings({ path, text }, z.array(z.unknown()));
  const date = new Date().toISOString();
  return `${JSON.stringify([...earlier, ...added.map((milestone) => ({ ...milestone, date }))], undefined, 2)}\n`;
}

function planFiles(root: string, file: ProposalFile): PlannedChange[] {
  const seen = new Set<string>();
  function plan(name: string, edit: (before: string | undefined, path: string) => string | undefined): PlannedChange[] {
    if (win32.isAbsolute(name))
      throw new Error(`${name} is absolute. A proposal names files from the workspace's root.`);
    const path = join(root, placeInTree(root, name.replaceAll("\\", "/")));
    if (seen.size === seen.add(path.toLowerCase()).size) throw new Error(`The proposal changes ${name} twice.`);
    const change = planChange(path, (before) => edit(before, path), 0o644);
    return change ? [change] : [];
  }
  const { proposedIdentityUpdate: identity, proposedFileChanges: files, newMilestones: milestones } = file;
  return [
    ...(identity ? plan(IDENTITY, () => identity) : []),
    ...(files ?? []).flatMap(({ path, content }) => plan(path, () => content ?? undefined)),
    ...(milestones?.length ? plan(MILESTONES, (before, path) => withMilestones(path, before, milestones)) : []),
  ];
}

const actionOf = ({ path, after }: PlannedChange): Action =>
  after === undefined ? { kind: "delete", path } : { kind: "write", path, content: { kind: "whole", text: after } };

/** Throws for a proposal that is faulty, changes nothing, leaves the working tree, or does what the guard denies. */
export async function readProposal(caller: Caller, workspace: string, file: string): Promise<Proposal> {
  const root = realPath(workspace);
  const parsed = parseSettings(readSubject(file), proposalSchema);
  const changes = planFiles(root, parsed);
  if (changes.length === 0) throw new Error("The proposal changes nothing: the files are already as it wants them.");
  const verdict = await judgeIn(await openScene(caller, root, [root]), changes.map(actionOf));
  const redactor = await loadRedactor(caller, [root]);
  const findings = await showFindings(verdict.findings, redactor, undefined);
  const denial = findings.find(({ decision }) => decision === "deny");
  if (denial) throw new Error(`The proposal is refused: it ${denial.detail}. ${denial.reason} [${denial.rule}]`);
  return { root, summary: redactor.text(parsed.evolutionSummary.trim()), changes, findings };
}
