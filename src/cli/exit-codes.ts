/** A command that throws exits with `failure`; `command.error(…)` and commander's own errors exit with `usage`. */
export const EXIT = { success: 0, failure: 1, usage: 2, ask: 3, deny: 4 } as const;
