import type { FileChange } from "../../engine/verdict.ts";
import type { Diff } from "../../store/diff/diff.ts";
import type { Item, SheetContent } from "../../webview/protocol.ts";

/** Both sides of a file, a diff made earlier, or all three; else a sentence on why there is nothing to compare. */
export type Comparison = (FileChange & { readonly diff?: Diff }) | string;

export interface ReviewFile extends Item {
  /** Called when the file is first looked at. The panel masks the secrets in it. */
  load(): Comparison | Promise<Comparison>;
}

/** Anything that the review panel puts before the person: an agent's request, or a plan to change files. */
export interface Review {
  readonly id: string;
  /** Names it in the queue. */
  readonly label: string;
  /** An agent is held up, so it goes before the others. */
  readonly urgent?: boolean;
  readonly content: () => SheetContent;
  readonly files: readonly ReviewFile[];
  /** `option` indexes the content's `accept`. If either answer throws, the review stays open and shows the error. */
  accept(option: number, leftOut: ReadonlySet<number>): void | Promise<void>;
  reject(note: string): void | Promise<void>;
  /** The content's `aside` button was pressed. */
  aside?(): void | Promise<void>;
  /** The panel was closed without an answer. A review with this is dropped then; one without it stays queued. */
  dismiss?(): void;
}
