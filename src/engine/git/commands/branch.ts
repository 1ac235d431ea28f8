import { parseOptions } from "../../programs/options.ts";
import { isKnown, type Stream } from "../../text.ts";
import { type GitCall, type GitCommands, isOn, note } from "../call.ts";
import { loseCommits, overwriteRef } from "../lose-commits.ts";
import { Refs } from "../refs.ts";
import { repositoryAtStake, visibleRepository } from "../stakes.ts";
import { LIST_OPTIONS, listRefs } from "./list-refs.ts";
import { dropStashes } from "./stash.ts";

async function deleteRefs(prefix: string, names: readonly string[], deed: string, call: GitCall): Promise<void> {
  const { step } = call;
  const repository = names.length > 0 ? repositoryAtStake(call, deed, names) : undefined;
  if (!repository) return;
  const refs = await Refs.at(repository, step);
  const full = await Promise.all(
    names.map(async (name) => (name === "@{-1}" ? ((await refs.destination(name))?.ref ?? name) : prefix + name)),
  );
  // `git branch` refuses to delete the present branch; `git update-ref` does not.
  const moves = full.flatMap((ref) =>
    ref === refs.head && prefix !== "" ? [] : [{ ref: ref === "HEAD" ? refs.head : ref }],
  );
  await loseCommits(
    moves,
    { refs, repository, step },
    names.every((name) => !step.traits(name).swept),
  );
  for (const { ref } of moves) note(call, { kind: "point", ref });
}

async function makeRef(ref: string, revision: string, isForced: boolean, call: GitCall): Promise<void> {
  const repository = isForced && isKnown(ref) ? visibleRepository(call) : undefined;
  if (repository) await overwriteRef(ref, revision, call, repository);
  else note(call, { kind: "point", ref, revision, ifAbsent: true });
}

async function renameBranch(
  names: readonly string[],
  isForced: boolean,
  isCopy: boolean,
  call: GitCall,
): Promise<void> {
  const repository = call.repository();
  const name = names.at(-1);
  if (!repository || name === undefined) return;
  const { head } = await Refs.at(repository, call.step);
  const [from, to] = [names.length > 1 ? `refs/heads/${names[0]}` : head, `refs/heads/${name}`];
  if (from === to) return;
  await makeRef(to, from, isForced, call);
  if (isCopy) return;
  if (from === head) note(call, { kind: "switch", revision: name });
  note(call, { kind: "point", ref: from });
}

async function branch(args: readonly string[], call: GitCall): Promise<Stream | void> {
  const options = parseOptions(args, {
    valued: ["u", "set-upstream-to", ...LIST_OPTIONS.valued],
    flags: ["delete", "force", "move", "copy", "remotes", "all", "show-current", ...LIST_OPTIONS.flags],
  });
  const { operands } = options;
  const isForced = isOn(options, "force", "f") || options.has("D", "M", "C");
  if (options.has("d", "D", "delete")) {
    // The remote still has what a remote-tracking branch held, and without force git deletes only what is merged.
    if (options.has("r", "remotes")) return;
    if (isForced) return deleteRefs("refs/heads/", operands, "deletes branches", call);
    return;
  }
  if (options.has("m", "M", "move")) return renameBranch(operands, isForced, false, call);
  if (options.has("c", "C", "copy")) return renameBranch(operands, isForced, true, call);
  if (options.has("u", "set-upstream-to", "unset-upstream", "edit-description")) return;
  const [name, revision = "HEAD"] = operands;
  if (name === undefined || options.has("l", "r", "a", "remotes", "all", "contains", ...LIST_OPTIONS.flags)) {
    return listRefs("branch", options, call);
  }
  return makeRef(`refs/heads/${name}`, revision, isForced, call);
}

async function tag(args: readonly string[], call: GitCall): Promise<Stream | void> {
  const options = parseOptions(args, {
    valued: ["m", "F", "u", "message", "file", "local-user", "cleanup", ...LIST_OPTIONS.valued],
    attached: ["n"],
    flags: ["delete", "force", "verify", ...LIST_OPTIONS.flags],
  });
  const [name, revision = "HEAD"] = options.operands;
  if (options.has("d", "delete")) {
    // Tags seldom hold the only way to a commit, so those that cannot be seen pass.
    if (!options.operands.every(isKnown)) call.step.missDetail();
    return call.isBlind ? undefined : deleteRefs("refs/tags/", options.operands.filter(isKnown), "deletes tags", call);
  }
  if (name === undefined || options.has("l", "n", "v", "verify", "contains", "points-at", ...LIST_OPTIONS.flags)) {
    return listRefs("tag", options, call);
  }
  return makeRef(`refs/tags/${name}`, revision, isOn(options, "force", "f"), call);
}

async function setRef(ref: string, revision: string | undefined, call: GitCall): Promise<void> {
  if (revision === undefined || /^0{40,}$/.test(revision)) {
    return ref === "refs/stash" ? dropStashes(undefined, call) : deleteRefs("", [ref], "deletes refs", call);
  }
  const repository = repositoryAtStake(call, "moves refs", [ref]);
  if (!repository) return;
  await overwriteRef(ref === "HEAD" ? (await Refs.at(repository, call.step)).head : ref, revision, call, repository);
}

async function updateRef(args: readonly string[], call: GitCall): Promise<void> {
  const options = parseOptions(args, { valued: ["m"], flags: ["stdin"] });
  const [ref, revision] = options.operands;
  if (ref !== undefined && (revision !== undefined || options.has("d"))) {
    return setRef(ref, options.has("d") ? undefined : revision, call);
  }
  if (!options.has("stdin")) return;
  for (const line of call.step.stdin.text.split("\n")) {
    const [verb = "", name = verb, value] = line.split(" ");
    if (verb === "update" || verb === "delete" || !isKnown(verb))
      await setRef(name, verb === "update" ? value : undefined, call);
  }
}

export const branchCommands: GitCommands = { branch, tag, "update-ref": updateRef };
