/** One working tree. Questions only read, run no program that the repository configures, and reject when git fails. */
export interface Repository {
  readonly root: string;
  readonly gitDir: string;
  /** Shared by all worktrees of the repository. */
  readonly commonDir: string;
}
