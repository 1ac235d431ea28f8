const MODES = {
  "review-only": { writes: false, brief: "Review what the task names, and report what you find." },
  "security-pass": { writes: false, brief: "Look for security faults, and report each with its place and its effect." },
  "implementation-worktree": { writes: true, brief: "Carry out the task with the smallest change that does it well." },
  "test-fix": { writes: true, brief: "Make the failing tests pass by mending their cause." },
  "backend-task": { writes: true, brief: "Carry out the task in the back end, and keep its interfaces as they are." },
} as const;

export type JobMode = keyof typeof MODES;

export const JOB_MODES = Object.keys(MODES) as [JobMode, ...JobMode[]];

export const isWriteMode = (mode: JobMode): boolean => MODES[mode].writes;

export const briefOf = (mode: JobMode): string => MODES[mode].brief;
