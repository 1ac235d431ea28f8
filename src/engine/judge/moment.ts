import type { Situation } from "../situation.ts";
import type { FileView, History } from "../step.ts";

/** The moment at which an effect is judged. Every `Step` is one. */
export interface Moment {
  readonly situation: Situation;
  readonly files: FileView;
  readonly history: History;
  readonly remote: string | undefined;
  show(path: string): string;
}
