import { locate } from "../policy/path-pattern.ts";
import type { Step } from "../step.ts";

/** By its name alone. */
export const isSecret = (path: string, { situation: { policy, places, platform } }: Step): boolean =>
  policy.isSecret(locate(path, places.home, platform));

/** Also where only its text can tell, as for `.npmrc`. */
export const mayBeSecret = (path: string, step: Step): boolean =>
  isSecret(path, step) ||
  step.situation.policy.mayBeSecret(locate(path, step.situation.places.home, step.situation.platform));
