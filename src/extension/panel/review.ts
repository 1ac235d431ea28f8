import type { FileChange } from "../../engine/verdict.ts";
import type { Item, SheetContent } from "../../webview/protocol.ts";

export interface ReviewFile extends Item {
  /** Both sides with secrets masked, or a sentence on why there are no texts to compare. */
  load(): Promise<FileChange | string>;
}

/** Anything that the review panel puts before the person: an agent's request, or a plan to change files. */
export interface Review {
  readonly id: string;
  /** Names it in the queue. */
  readonly label: string;
  readonly content: () => SheetContent;
  readonly files: readonly ReviewFile[];
  /** `option` indexes the content's `accept`. If either answer throws, the review stays open and shows the error. */
  accept(option: number, leftOut: ReadonlySet<number>): void | Promise<void>;
  reject(note: string): void | Promise<void>;
  /** The panel was closed without an answer. A review with this is dropped then; one without it stays queued. */
  dismiss?(): void;
}
