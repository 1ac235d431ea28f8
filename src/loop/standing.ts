// Whether a loop file's oracle may run. Nothing here is remembered: every stop asks again.
import { isRestricted } from "../guard/windows.ts";
import type { Caller } from "../store/caller.ts";
import { errorMessage } from "../store/errors.ts";
import { readSubject, type Subject } from "../trust/trust.ts";
import { standingIn } from "../trust/workspace-file.ts";
import { trackingOf } from "../workspace/tracking.ts";
import { parseLoop, type Loop } from "./file.ts";
import { LOOP_FILE, loopPath } from "./place.ts";

export const RECREATE =
  'Recreate it with "belay loop start --oracle COMMAND", or "Belay: Start Verification Loop" in the editor.';

const APPROVE = `${RECREATE} To keep it as it is, read it and run "belay trust ${LOOP_FILE}".`;

/** Sentences that repeat nothing from a file that the person has not approved. */
export interface Refusal {
  readonly why: string;
  readonly cure: string;
}

export interface ApprovedLoop {
  readonly loop: Loop;
  readonly subject: Subject;
}

export const RESTRICTED: Refusal = {
  why: "The folder is open in Restricted Mode.",
  cure: "Trust the workspace in the editor first.",
};

export const ELSEWHERE: Refusal = {
  why: `${LOOP_FILE} is reached through a link that leaves the folder.`,
  cure: `Remove the link. ${RECREATE}`,
};

const UNTRUSTED = {
  elsewhere: ELSEWHERE,
  unknown: { why: `You have not approved the oracle in ${LOOP_FILE}.`, cure: APPROVE },
  changed: { why: `${LOOP_FILE} has changed since you approved it.`, cure: APPROVE },
};

export const guardRefusal = (objection: string): Refusal => ({
  why: `The guard does not let the oracle through: ${objection}.`,
  cure: `Change what the oracle runs, or choose another. ${RECREATE}`,
});

/** A file that git knows came with the repository, or will leave with it. */
export async function trackingRefusal(caller: Caller, folder: string): Promise<Refusal | undefined> {
  const tracking = await trackingOf(caller, loopPath(folder));
  if (tracking.state === "untracked") return undefined;
  if (tracking.state === "unknown") {
    return {
      why: `Git could not tell whether ${LOOP_FILE} is tracked.`,
      cure: 'Make "git ls-files" work in this folder.',
    };
  }
  const isItself = tracking.entry.toLowerCase().endsWith(LOOP_FILE);
  return {
    why: `${LOOP_FILE} is tracked in git${isItself ? "" : " through a link or submodule"}, so it may have come with the repository.`,
    cure: `Untrack it with "git rm --cached ${isItself ? LOOP_FILE : ".agent"}". ${RECREATE}`,
  };
}

/** Every condition but the guard's, which belongs just before the run. */
export async function loopStanding(caller: Caller, folder: string): Promise<ApprovedLoop | Refusal> {
  if (isRestricted(caller, folder)) return RESTRICTED;
  const tracked = await trackingRefusal(caller, folder);
  if (tracked) return tracked;
  let subject: Subject, loop: Loop;
  try {
    subject = readSubject(loopPath(folder));
    loop = parseLoop(subject.text);
  } catch (error) {
    return { why: errorMessage(error), cure: RECREATE };
  }
  if (!loop.claimsTrust) return { why: `${LOOP_FILE} does not say "trusted": true.`, cure: RECREATE };
  const standing = standingIn(caller, folder, subject);
  return standing === "trusted" ? { loop, subject } : UNTRUSTED[standing];
}
