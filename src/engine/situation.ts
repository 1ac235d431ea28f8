import type { Facts } from "./facts.ts";
import type { Manifest } from "./manifest/manifest.ts";
import type { Policy } from "./policy/policy.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

/** Real, absolute paths in the form of paths.ts. */
export interface Places {
  readonly home: string;
  readonly belayHome: string;
  /** The workspace's roots. Never the home folder or `/`, so it can be empty. */
  readonly workspace: readonly string[];
  readonly temp: readonly string[];
}

/** Tells the engine what the present conversation made itself, which it may drop by name. */
export interface Authorship {
  /** Every unsaved change at or below the path arose during this conversation. */
  madeFile(path: string): Promise<boolean>;
  /** The branch or stash (named by its commit) did not exist when the conversation began. */
  madeRef(repository: string, ref: string, tip: string): Promise<boolean>;
}

/** Everything that the engine knows besides the action. */
export interface Situation {
  readonly cwd: string;
  readonly env: Environment;
  readonly platform: NodeJS.Platform;
  readonly places: Places;
  readonly facts: Facts;
  readonly policy: Policy;
  /** Each must allow the action. */
  readonly manifests?: readonly Manifest[];
  readonly authorship?: Authorship;
  /** On the `performance.now()` clock. Past it, the verdict is an ask that says the check was incomplete. */
  readonly deadline: number;
}
