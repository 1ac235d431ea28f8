import { parseDocument, type Document } from "yaml";

const FENCED = /^---([^\r\n]*)\r?\n((?:[^\n]*\n)*?)---[ \t]*(?:\r?\n|$)/;
const MAX_LENGTH = 16_384;

export interface Page {
  /** Absent when the text has no front matter. */
  readonly head?: Document;
  readonly fields: unknown;
  readonly body: string;
}

/** Plain YAML only: a fence that names another language, a tag and an alias are all refused. */
export function readPage(text: string): Page {
  const [whole, language = "", source = ""] = FENCED.exec(text) ?? [];
  if (whole === undefined) return { fields: {}, body: text };
  if (!/^(?:ya?ml)?$/i.test(language.trim())) throw new Error("its front matter is not plain YAML");
  if (source.length > MAX_LENGTH) throw new Error(`its front matter is longer than ${MAX_LENGTH} characters`);
  const head = parseDocument(source, { resolveKnownTags: false });
  const [fault] = [...head.errors, ...head.warnings];
  // The parser's message quotes the text, which may hold a secret.
  if (fault) throw new Error(`line ${(fault.linePos?.[0].line ?? 0) + 1} is not plain YAML`);
  return { head, fields: head.toJS({ maxAliasCount: 0 }) ?? {}, body: text.slice(whole.length) };
}

/** Folded and block forms do not always read back the same. */
const STYLE = {
  lineWidth: 0,
  blockQuote: false,
  doubleQuotedAsJSON: true,
  flowCollectionPadding: false,
  singleQuote: true,
};

export const writePage = (head: Document, body: string): string => `---\n${head.toString(STYLE)}---\n${body}`;
