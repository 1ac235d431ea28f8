// Git and editors convert line endings and add byte order marks. Neither is an edit.
import { sha256 } from "../store/hash.ts";
import { textOf } from "./tree.ts";

export const plain = (text: string): string => text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");

/** Each way in which the same text may have been saved. */
export function spellingsOf(data: Buffer): Buffer[] {
  const text = textOf(data);
  if (text === undefined) return [data];
  const unmarked = [plain(text), plain(text).replaceAll("\n", "\r\n")];
  return [data, ...[...unmarked, ...unmarked.map((one) => `\uFEFF${one}`)].map((one) => Buffer.from(one))];
}

export const hasHash = (data: Buffer, hash: string | undefined): boolean =>
  hash !== undefined && spellingsOf(data).some((spelling) => sha256(spelling) === hash);

/** The text with the line endings and the byte order mark of the model. */
export function savedLike(text: string, model: string): string {
  const lines = model.includes("\r\n") ? plain(text).replaceAll("\n", "\r\n") : plain(text);
  return model.startsWith("\uFEFF") ? `\uFEFF${lines}` : lines;
}
