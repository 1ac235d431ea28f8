import { randomUUID } from "node:crypto";
import type { Caller } from "../../store/caller.ts";
import type { PlannedChange } from "../../store/changes.ts";
import type { SheetContent } from "../../webview/protocol.ts";
import { homePath } from "../wording.ts";
import type { ReviewPanel } from "./review-panel.ts";
import type { ReviewFile } from "./review.ts";

export interface Proposal<File extends ReviewFile> extends Omit<SheetContent, "accept" | "aside" | "reject"> {
  /** What the button that agrees says. Without it the sheet only informs. */
  readonly action?: string;
  readonly files?: readonly File[];
}

/** The changes that `applyChanges` would make, as the files of a proposal. */
export const plannedFiles = (caller: Caller, changes: readonly PlannedChange[]): (ReviewFile & PlannedChange)[] =>
  changes.map((change) => ({
    ...change,
    name: homePath(caller, change.path),
    note: change.before === undefined ? "new file" : change.after === undefined ? "removed" : "",
    load: () => change,
  }));

/** Shows planned changes. Gives the files that the person agreed to, or undefined for a refusal or a closed panel. */
export function confirmInPanel<File extends ReviewFile>(
  panel: ReviewPanel,
  { action, files = [], ...content }: Proposal<File>,
): Promise<readonly File[] | undefined> {
  const id = randomUUID();
  return new Promise((resolve) => {
    panel.offer({
      id,
      label: content.title,
      content: () => ({
        ...content,
        accept: action ? [{ label: action, button: action }] : undefined,
        reject: { button: action ? "Cancel" : "Close" },
      }),
      files,
      accept: (_option, leftOut) => resolve(files.filter((_file, index) => !content.selectable || !leftOut.has(index))),
      reject: () => resolve(undefined),
      dismiss: () => resolve(undefined),
    });
    panel.open(id);
  });
}
