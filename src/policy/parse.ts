import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from "jsonc-parser";
import type * as z from "zod/mini";
import type { Fault, LayerFile } from "../engine/policy/layers.ts";
import { policyFileSchema, type PolicyFile } from "../engine/policy/schema.ts";

interface Mistake {
  readonly line: number;
  readonly message: string;
}

type Parsed<File> = Mistake | { readonly file: File; readonly place: (fault: Fault) => Mistake };

/** `skipped` names the values that are left out of a file that is otherwise in force. */
export type ParsedLayer = Parsed<LayerFile> & { readonly skipped?: readonly Fault[] };

const MAX_WILDCARDS = 2000;
const MAX_KEY_LENGTH = 40;

/** The message may reach an agent, so it repeats no sentence from a file that nobody has approved. */
const showKey = (key: string | number): string =>
  String(key)
    .slice(0, MAX_KEY_LENGTH)
    .replace(/[^\w$.-]/g, "_");

const showPath = (path: Fault["path"]): string =>
  path.map((key, at) => (typeof key === "number" ? `[${key}]` : (at > 0 ? "." : "") + showKey(key))).join("") ||
  "the file";

/** The value at the path, or the nearest one around it that exists. */
const nodeNear = (root: Node, path: Fault["path"]): Node =>
  findNodeAtLocation(root, [...path]) ?? nodeNear(root, path.slice(0, -1));

/** The last of two would silently win, while the person approving the file may have read the first. */
function repeatedKey(node: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of node.children ?? []) {
    const key = child.type === "property" ? child.children?.[0] : undefined;
    if (key && seen.size === seen.add(key.value).size) return key;
    const inner = repeatedKey(child);
    if (inner) return inner;
  }
  return undefined;
}

function faultOf(issue: z.core.$ZodIssue, root: Node): Fault {
  const path = issue.path.filter((key) => typeof key !== "symbol");
  if (issue.code === "unrecognized_keys") return { path: [...path, issue.keys[0] ?? ""], message: "is not a setting" };
  if (!findNodeAtLocation(root, path)) return { path, message: "is missing" };
  if (issue.code === "invalid_key") return { path, message: "names no rule" };
  if (issue.code !== "invalid_type") return { path, message: issue.message };
  const names: Readonly<Record<string, string>> = {
    array: "a list",
    string: "text",
    boolean: "true or false",
    number: "a number",
  };
  return { path, message: `must be ${names[issue.expected] ?? "an object"}` };
}

/** Reads the text of a file that people write, in which comments and trailing commas are welcome. */
export function parseDocument<File>(text: string, schema: z.ZodMiniType<File>): Parsed<File> {
  const at = (offset: number, message: string): Mistake => ({
    line: text.slice(0, offset).split(/\r\n?|\n/).length,
    message,
  });
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&");
    return at(errors[0].offset, `not valid JSON: ${cause.toLowerCase()}`);
  }
  if (!root) return parseDocument("{}", schema);
  const place = ({ path, message }: Fault): Mistake => at(nodeNear(root, path).offset, `${showPath(path)} ${message}`);
  const repeated = repeatedKey(root);
  if (repeated) return at(repeated.offset, `${showKey(String(repeated.value))} is given twice`);
  const { data, error } = schema.safeParse(getNodeValue(root));
  if (!data) return place(error?.issues[0] ? faultOf(error.issues[0], root) : { path: [], message: "is not valid" });
  if (JSON.stringify(data).split("*").length - 1 > MAX_WILDCARDS) {
    return place({ path: [], message: `has more than the limit of ${MAX_WILDCARDS} wildcards` });
  }
  return { file: data, place };
}

export const parsePolicy = (text: string): Parsed<PolicyFile> => parseDocument(text, policyFileSchema);
