import { describeLoss, shortRef } from "../../loss/describe.ts";
import { type Options, parseOptions } from "../../programs/options.ts";
import { isKnown, UNKNOWN } from "../../text.ts";
import { type GitCall, type GitCommands, isFalse, isOn, note, setting } from "../call.ts";
import { overwriteRef, strandedBy } from "../lose-commits.ts";
import { Refs } from "../refs.ts";
import { visibleRepository } from "../stakes.ts";

interface Refspec {
  readonly isForced: boolean;
  /** Empty for a deletion. */
  readonly from: string;
  readonly to: string;
}

/** Taken for the default branch beside the one that the remote names, which a repository often does not know. */
const USUAL_DEFAULTS = /^(?:main|master|trunk)$/;

function parseRefspec(text: string): Refspec {
  const [from = "", to = from] = text.replace(/^\+/, "").split(":");
  return { isForced: text.startsWith("+"), from, to };
}

async function presentBranch(call: GitCall): Promise<string> {
  const repository = call.repository();
  return repository ? shortRef((await Refs.at(repository, call.step)).head) : UNKNOWN;
}

/** Where a push without a refspec goes. Only a rewrite is worth the process that reading the settings starts. */
async function impliedRefspec(options: Options, call: GitCall): Promise<string> {
  if (options.has("all", "branches")) return "refs/heads/*";
  if (!isOn(options, "force-with-lease")) return "HEAD";
  const mode = await setting(call, "push.default");
  if (mode === "matching") return "refs/heads/*";
  const upstream = mode === "upstream" ? await setting(call, `branch.${await presentBranch(call)}.merge`) : undefined;
  return upstream === undefined ? "HEAD" : `HEAD:${upstream}`;
}

async function isDefault(branch: string, remote: string, call: GitCall): Promise<boolean> {
  if (branch.includes("*") || branch === "") return true;
  return USUAL_DEFAULTS.test(branch) || branch === (await call.repository()?.defaultBranch(remote));
}

/** Going by the last fetch, does anything else lead to the commits of the remote's branch? */
async function deleteRemoteBranch(remote: string, branch: string, call: GitCall): Promise<void> {
  const repository = call.repository();
  if (!repository) return;
  const ref = `refs/remotes/${remote}/${branch}`;
  const { commits } = await strandedBy([{ ref }], await Refs.at(repository, call.step), repository);
  note(call, { kind: "point", ref });
  if (commits.length === 0) return;
  const loss = { files: [], commits, fileCount: 0 };
  const target = `${remote}/${branch}`;
  call.step.emit({ kind: "hazard", rule: "git.push-delete", detail: `drops ${describeLoss(loss)}`, target, loss });
}

async function pushOne(refspec: Refspec, remote: string, options: Options, call: GitCall): Promise<void> {
  const { step } = call;
  const name = refspec.to === "HEAD" || refspec.to === "@" ? await presentBranch(call) : refspec.to;
  const branch = name.replace(/^(?:refs\/)?heads\//, "");
  const target = `${remote}/${branch}`;
  const warn = (rule: string, verb: string): void =>
    step.emit({ kind: "hazard", rule, detail: `${verb} ${branch || "every branch"} on ${remote}`, target });
  const deletes = (refspec.from === "" && refspec.to !== "") || options.has("d", "delete");
  const isForced = refspec.isForced || isOn(options, "force", "f");
  const rewrites = isForced || isOn(options, "force-with-lease");
  if (!isKnown(branch) && (deletes || rewrites)) step.missDetail();
  if ((deletes || rewrites) && (await isDefault(branch, remote, call))) {
    warn("git.default-branch", deletes ? "deletes" : "rewrites");
  } else if (deletes) {
    if (isKnown(branch)) await deleteRemoteBranch(remote, branch, call);
    else warn("git.push-delete", "deletes");
  } else if (isForced) {
    warn("git.force-push", "overwrites");
  }
  if (!deletes) note(call, { kind: "point", ref: `refs/remotes/${target}`, revision: refspec.from });
}

async function push(args: readonly string[], call: GitCall): Promise<void> {
  const options = parseOptions(args, {
    valued: ["o", "push-option", "repo", "receive-pack", "exec"],
    flags: [
      "force",
      "force-with-lease",
      "force-if-includes",
      "delete",
      "mirror",
      "prune",
      "all",
      "tags",
      "dry-run",
      "no-dry-run",
    ],
  });
  if (isOn(options, "dry-run", "n")) return;
  const [remote = options.value("repo") ?? "origin", ...given] = options.operands;
  const isMirror = !isFalse(call.overrides.get(`remote.${remote}.mirror`) ?? "");
  if (isMirror || isOn(options, "mirror") || isOn(options, "prune")) {
    const detail = `deletes every ref on ${remote} that this repository lacks`;
    call.step.emit({ kind: "hazard", rule: "git.push-mirror", detail, target: remote });
  }
  const implied = given.length > 0 ? [] : [options.has("tags") ? "refs/tags/…" : await impliedRefspec(options, call)];
  for (const text of [...given, ...implied]) await pushOne(parseRefspec(text), remote, options, call);
}

/** A forced fetch into a local branch overwrites it. */
async function fetch(args: readonly string[], call: GitCall): Promise<void> {
  const options = parseOptions(args, {
    valued: ["j", "o", "depth", "deepen", "refmap", "s", "X"],
    flags: ["force", "dry-run"],
  });
  if (options.has("dry-run")) return;
  note(call, { kind: "fetch" });
  const [remote, ...texts] = options.operands;
  for (const text of texts.filter((each) => /:[^*\0]+$/.test(each))) {
    const { isForced, from, to } = parseRefspec(text);
    const repository = isForced || isOn(options, "force", "f") ? visibleRepository(call) : undefined;
    const ref = to.startsWith("refs/") ? to : `refs/heads/${to}`;
    if (!repository || ref.startsWith("refs/remotes/")) continue;
    await overwriteRef(ref, remote === "." ? from : `refs/remotes/${remote}/${shortRef(from)}`, call, repository);
  }
}

export const pushCommands: GitCommands = {
  push,
  fetch,
  pull: fetch,
  remote: (_, call) => note(call, { kind: "fetch" }),
};
