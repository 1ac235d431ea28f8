// Between reading and writing, a reference is always spelled `${NAME}` or `${NAME:-default}`.
import type { Dialect } from "./dialects.ts";

const VARIABLE = /\$\{([A-Za-z_]\w*)(?::-([^}]{0,2000}))?\}/g;
const EDITOR_VARIABLE = /^(?:workspaceFolder|workspaceFolderBasename|userHome|pathSeparator)$/;
/** Such as `${input:token}`: only VS Code can fill it in. */
export const PROMPTED = /\$\{(?:input|config|command|workspaceFolder):[^}]{0,200}\}/;
export const BARE = /\$([A-Za-z_]\w*)/g;

export interface Reference {
  readonly name: string;
  readonly fallback?: string;
}

export const isEditorVariable = (name: string): boolean => EDITOR_VARIABLE.test(name);

export const replaceReferences = (text: string, put: (reference: Reference, whole: string) => string): string =>
  text.replace(VARIABLE, (whole, name: string, fallback?: string) => put({ name, fallback }, whole));

export const referencesIn = (text: string): Reference[] =>
  Array.from(text.matchAll(VARIABLE), ([, name = "", fallback]) => ({ name, fallback }));

/** The variable, when the text is nothing but a reference to it. */
export const soleVariable = (text: string): string | undefined => /^\$\{([A-Za-z_]\w*)\}$/.exec(text)?.[1];

/** Outside Gemini CLI's files `$NAME` counts only as a whole value, since a shell's argument may hold one of its own. */
export function readReferences(text: string, { bareReferences }: Dialect): string {
  const braced = text.replace(/\$\{env:([A-Za-z_]\w*)\}/g, "$${$1}");
  if (bareReferences) return braced.replace(BARE, "$${$1}");
  return braced.replace(/^(Bearer )?\$([A-Z_][A-Z\d_]*)$/, "$1$${$2}");
}

export const spellReference = (name: string, { references }: Dialect): string =>
  references === "env" ? `\${env:${name}}` : `\${${name}}`;
