export type Dialect = "bash" | "powershell" | "cmd";

export interface TextEdit {
  readonly find: string;
  readonly replace: string;
  readonly all?: boolean;
}

/** How a write names its new text. The engine works out the whole text from the file as it is now. */
export type Content =
  | { readonly kind: "whole"; readonly text: string }
  | { readonly kind: "append"; readonly text: string }
  | { readonly kind: "edits"; readonly edits: readonly TextEdit[] }
  /** A fragment from which the final text cannot be computed, such as a notebook cell. */
  | { readonly kind: "sketch"; readonly text: string };

/** What an agent is about to do, with no trace of its host's format. Paths may be relative to the call's folder. */
export type Action =
  | { readonly kind: "run"; readonly command: string; readonly shell: Dialect }
  | { readonly kind: "write"; readonly path: string; readonly content: Content }
  | { readonly kind: "delete"; readonly path: string }
  | { readonly kind: "move"; readonly from: string; readonly to: string }
  | { readonly kind: "read"; readonly path: string }
  | { readonly kind: "fetch"; readonly url: string }
  /** An MCP call, or a host tool that no adapter knows: judged by its name and arguments. */
  | { readonly kind: "mcp"; readonly server?: string; readonly tool: string; readonly args: unknown };
