import { isDisposable } from "../loss/zones.ts";
import { isKnown } from "../text.ts";
import type { GitCall } from "./call.ts";
import type { Repository } from "./repository.ts";

/**
 * The repository in which a destructive command is to be weighed. Undefined when nothing there matters, or when the
 * repository or one of the targets cannot be seen, which is a concern of its own.
 */
export function repositoryAtStake(
  call: GitCall,
  deed: string,
  targets: readonly string[] = [],
): Repository | undefined {
  const { step } = call;
  if (step.remote !== undefined) {
    step.emit({ kind: "hazard", rule: "git.remote-discard", detail: `${deed} on ${step.remote}`, target: step.remote });
    return undefined;
  }
  const repository = call.repository();
  if (!call.isBlind && (!repository || isThrowaway(call, repository))) return undefined;
  if (repository && targets.every(isKnown)) return repository;
  step.missDetail();
  const unseen = call.isBlind ? "in a repository that cannot be worked out" : "that cannot be worked out";
  step.emit({ kind: "hazard", rule: "git.unknown-target", detail: `${deed} ${unseen}` });
  return undefined;
}

/** Both its files and its history lie in a temp folder or a cache. */
export const isThrowaway = ({ step }: GitCall, { root, commonDir }: Repository): boolean =>
  isDisposable(root, step.situation) && isDisposable(commonDir, step.situation);

/** For a command that seldom destroys anything, and so passes where its repository cannot be seen. */
export function visibleRepository(call: GitCall): Repository | undefined {
  const repository = call.repository();
  return repository && !isThrowaway(call, repository) ? repository : undefined;
}
