// What the extension and the review panel say to each other. The panel knows nothing of any feature:
// it shows a sheet, whose text arrives with secrets masked and hidden characters spelled out.

export const NOTE_LIMIT = 2000;

export interface Segment {
  readonly text: string;
  readonly marked?: boolean;
}

export interface DiffRow {
  readonly kind: "context" | "added" | "removed" | "gap";
  readonly before?: number;
  readonly after?: number;
  readonly text: string;
}

export interface Diff {
  readonly rows: readonly DiffRow[];
  readonly added: number;
  readonly removed: number;
  /** What the rows cannot show, such as a change to a binary file. */
  readonly remark?: string;
}

export interface Item {
  readonly name: string;
  readonly note: string;
  /** For the result of a check. */
  readonly status?: "passed" | "failed";
  /** In a section, these get lines of their own below the name. */
  readonly code?: string;
  readonly details?: readonly string[];
}

export interface SheetFinding {
  readonly rule: string;
  readonly detail: string;
  readonly reason: string;
  readonly instead?: string;
  readonly route: readonly string[];
  readonly loss?: { readonly summary: string; readonly items: readonly Item[] };
}

export interface Section {
  readonly heading: string;
  readonly items: readonly Item[];
}

/** One thing to say yes or no to. */
export interface SheetContent {
  readonly title: string;
  readonly subtitle: string;
  readonly quote?: { readonly heading: string; readonly text: string };
  readonly command?: { readonly heading: string; readonly lines: readonly (readonly Segment[])[] };
  readonly findings?: readonly SheetFinding[];
  readonly sections?: readonly Section[];
  /** Files can be left out one by one. */
  readonly selectable?: boolean;
  /** With `selectable`: every file starts left out, and choosing none is an answer too. */
  readonly optIn?: boolean;
  readonly assurance?: { readonly tone: "safe" | "danger" | "neutral"; readonly text: string };
  /** Absent when there is nothing to accept. The first option is the default and sets the plain label. */
  readonly accept?: readonly { readonly label: string; readonly button: string }[];
  /** The label of a button between the two answers. It decides nothing, and the sheet stays. */
  readonly aside?: string;
  readonly reject: { readonly button: string; readonly notePrompt?: string };
}

export interface Sheet extends SheetContent {
  /** Differs whenever the content does, so that an answer only ever applies to what was shown. */
  readonly key: string;
  readonly files: readonly Item[];
  /** For the first few files. The others are fetched when opened. */
  readonly diffs: readonly Diff[];
}

export interface QueueEntry {
  readonly id: string;
  readonly label: string;
  readonly current: boolean;
}

export type ToPanel =
  | { readonly type: "sheet"; readonly sheet: Sheet | undefined }
  | { readonly type: "queue"; readonly queue: readonly QueueEntry[] }
  | { readonly type: "diff"; readonly key: string; readonly file: number; readonly diff: Diff }
  | { readonly type: "problem"; readonly key: string; readonly text: string }
  | { readonly type: "revealed" };

export type FromPanel =
  | { readonly type: "ready" }
  | { readonly type: "select"; readonly id: string }
  | { readonly type: "load-diff" | "open-diff"; readonly key: string; readonly file: number }
  | { readonly type: "accept"; readonly key: string; readonly option: number; readonly leftOut: readonly number[] }
  | { readonly type: "aside"; readonly key: string }
  | { readonly type: "reject"; readonly key: string; readonly note: string };
