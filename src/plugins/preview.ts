// What the person reads before anything is written. The terminal and the review panel show the same.
import type { Run } from "../scan/model.ts";
import type { Source } from "./source.ts";
import { readableText } from "./tree.ts";

export interface Line {
  readonly name: string;
  readonly note: string;
}

export interface PreviewFile extends Line {
  /** Read when the file is looked at. A side that does not exist is undefined. */
  readonly sides: () => readonly [before: Buffer | undefined, after: Buffer | undefined];
}

/** Only `runs` and `warnings` are redacted already. */
export interface Preview {
  readonly title: string;
  /** What agreeing is called. */
  readonly action: string;
  readonly sections: readonly { readonly heading: string; readonly items: readonly Line[] }[];
  readonly runs: readonly (Run & { readonly file: string })[];
  readonly warnings: readonly string[];
  readonly files: readonly PreviewFile[];
  readonly assurance: string;
  /** A further question that needs a yes of its own. */
  readonly secondQuestion?: string;
}

export interface Plan<Result> {
  readonly preview: Preview;
  /** Call only once the person has seen the preview and agreed. */
  readonly apply: (signal?: AbortSignal) => Promise<Result>;
}

/** A file's two sides as text, or a sentence on why they cannot be compared. */
export function textSides({ name, sides }: PreviewFile): { path: string; before?: string; after?: string } | string {
  const data = sides();
  const [before, after] = data.map((side) => side && readableText(name, side));
  const isBinary = (data[0] && before === undefined) || (data[1] && after === undefined);
  return isBinary ? `A binary file of ${(data[1] ?? data[0])?.length} bytes.` : { path: name, before, after };
}

export function sourceLines({ address, sha256, pinned }: Source): Line[] {
  const pins = {
    all: "yes",
    script: "the script only. The SHA-256 above also covers its manifest",
    none: "no. Compare the SHA-256 with the publisher's",
  };
  return [
    { name: "Source", note: address },
    { name: "SHA-256", note: sha256 },
    { name: "Pinned", note: pins[pinned ?? "none"] },
  ];
}
