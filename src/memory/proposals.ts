// What waits for the person. A proposal's file is the only place in which its text lies until it is accepted.
import { rmSync } from "node:fs";
import * as z from "zod/mini";
import { isWithin } from "../engine/paths.ts";
import type { Caller } from "../store/caller.ts";
import { listFolder } from "../store/private-files.ts";
import { readState, writeState } from "../store/state-file.ts";
import { statePath, type MemoryScope } from "./places.ts";

const schema = z.object({
  id: z.string().check(z.regex(/^[0-9a-f]{12}$/)),
  root: z.string(),
  /** Real. */
  path: z.string(),
  /** Who Belay saw propose it: "Claude Code". */
  source: z.string(),
  time: z.number(),
  /** The file as it was then, and as it is to be. Both are redacted. */
  before: z.optional(z.string()),
  after: z.string(),
});

export type Proposal = z.infer<typeof schema>;

const FORMAT = { version: 1, schema };

const pathOf = (caller: Caller, id: string): string => statePath(caller, "proposals", `${id}.json`);

export const readProposal = (caller: Caller, id: string): Proposal | undefined =>
  readState(pathOf(caller, id), FORMAT).value;

export const writeProposal = (caller: Caller, proposal: Proposal): void =>
  writeState(pathOf(caller, proposal.id), FORMAT, proposal);

export const removeProposal = (caller: Caller, id: string): void => rmSync(pathOf(caller, id), { force: true });

/** In all workspaces, without reading any. */
export const countProposals = (caller: Caller): number => listFolder(statePath(caller, "proposals")).length;

/** Those of the workspace and of any within it, oldest first. */
export const listProposals = ({ caller, root }: MemoryScope): Proposal[] =>
  listFolder(statePath(caller, "proposals"))
    .flatMap((name) => readProposal(caller, name.replace(/\.json$/, "")) ?? [])
    .filter((proposal) => isWithin(proposal.root, root))
    .sort((a, b) => a.time - b.time);
