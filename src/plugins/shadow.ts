import { approvedRegression, shadowTest } from "../evolve/index.ts";
import type { ShadowChange } from "../evolve/shadow.ts";
import type { Site } from "./places.ts";
import type { Preview } from "./preview.ts";

export interface Trial {
  /** Empty where no regression command is approved. */
  readonly sections: Preview["sections"];
  /** Throws unless the changes pass, or there is nothing to test with. */
  run(title: string, changes: readonly ShadowChange[], signal?: AbortSignal): Promise<void>;
}

export function openTrial({ caller, root, progress }: Site): Trial {
  const regression = approvedRegression(caller, root);
  if (!regression) return { sections: [], run: async () => {} };
  return {
    sections: [{ heading: "Shadow test", items: [{ name: regression.command, note: "must pass first, in a copy" }] }],
    async run(title, changes, signal) {
      progress?.("Testing in a copy", 0, 1);
      const { outcome, summary, output } = await shadowTest(caller, { root, title, changes, regression, signal });
      if (outcome !== "passed")
        throw new Error(`The shadow test did not pass, so nothing was changed. ${summary}\n${output}`.trim());
    },
  };
}
