// Finds, adds and removes Belay's entries in the text of a host's hook file.
import type { Node } from "jsonc-parser";
import * as z from "zod/mini";
import { LAUNCHER_NAME, MOMENTS } from "./commands.ts";
import {
  appendTo,
  childOf,
  isBare,
  type JsonPath,
  lineEndOf,
  nodeAt,
  parseJsonc,
  removeNode,
  replaceNode,
  textOf,
} from "./jsonc.ts";
import { type Entry, isAboutTool, type Registration } from "./registrations.ts";

/** What the file's later text cannot tell about the time before Belay, and removal must know to restore its bytes. */
export const originSchema = z.object({
  lacked: z.array(z.enum(["file", "object", "version"])),
  /** The text of each object or list that was there but empty, by its path. */
  empty: z.record(z.string(), z.string()),
});
export type Origin = z.infer<typeof originSchema>;

export interface Found {
  readonly node: Node;
  readonly event: string;
  /** The handler's place in the event's list: one index, or those of its group and within it. */
  readonly place: readonly number[];
  readonly group?: Node;
}

const OUR_COMMAND = new RegExp(`[\\\\/]bin[\\\\/]${LAUNCHER_NAME}\\b.*\\b(?:${MOMENTS.join("|")})\\b`, "s");

export const commandOf = (handler: Node): string | undefined =>
  ["command", "bash", "powershell"]
    .map((key): unknown => childOf(handler, key)?.value)
    .find((value): value is string => typeof value === "string" && OUR_COMMAND.test(value));

export function findOurs(root: Node | undefined, { section }: Pick<Registration, "section">): Found[] {
  const events = new Set(childOf(root, section)?.children?.map(({ children }) => String(children?.[0]?.value)));
  return [...events].flatMap((event) =>
    (nodeAt(root, [section, event])?.children ?? []).flatMap((item, index): Found[] => {
      if (commandOf(item)) return [{ node: item, event, place: [index] }];
      const handlers = childOf(item, "hooks")?.children ?? [];
      return handlers.flatMap((node, at) =>
        commandOf(node) ? [{ node, event, place: [index, at], group: item }] : [],
      );
    }),
  );
}

/** In the right nesting, and for every tool. */
const isWellPlaced = ({ node, group }: Found, { grouped, moment }: Entry): boolean =>
  grouped === (group !== undefined) &&
  (!isAboutTool(moment) || [undefined, "", "*", ".*"].includes(childOf(group ?? node, "matcher")?.value));

export function originOf(text: string | undefined, { section, entries, versioned }: Registration): Origin {
  const root = parseJsonc(text ?? "");
  const empty = [[], [section], ...entries.map(({ event }) => [section, event])].flatMap((path) => {
    const node = nodeAt(root, path);
    return text && node && isBare(text, node) ? [[path.join("/"), textOf(text, node)]] : [];
  });
  const lacks = { file: text === undefined, object: !root, version: versioned && !childOf(root, "version") };
  const lacked = (["file", "object", "version"] as const).filter((part) => lacks[part]);
  return { lacked, empty: Object.fromEntries(empty) };
}

function container(text: string, path: JsonPath, type: "object" | "array"): Node {
  const node = nodeAt(parseJsonc(text), path);
  if (node?.type === type) return node;
  throw new Error(`${path.length > 0 ? `"${path.join(".")}"` : "its content"} is not a JSON ${type}`);
}

function withDefault(text: string, path: JsonPath, key: string, value: unknown): string {
  const parent = container(text, path, "object");
  return childOf(parent, key) ? text : appendTo(text, parent, value, key);
}

const cut = (text: string, { node, group }: Found): string =>
  removeNode(text, group && node.parent?.children?.length === 1 ? group : node);

/** An entry is mended where it stands, since Codex's approvals go by position. Keys that a person added stay. */
function withEntry(text: string, registration: Registration, entry: Entry): string {
  const handler = registration.handler(entry.moment);
  const ours = findOurs(parseJsonc(text), registration).filter(({ event }) => event === entry.event);
  const kept = ours.find((found) => isWellPlaced(found, entry));
  const spare = ours.find((found) => found !== kept);
  if (spare) return withEntry(cut(text, spare), registration, entry);
  if (!kept) {
    const listed = withDefault(text, [registration.section], entry.event, []);
    const group = { ...(isAboutTool(entry.moment) && { matcher: "*" }), hooks: [handler] };
    return appendTo(
      listed,
      container(listed, [registration.section, entry.event], "array"),
      entry.grouped ? group : handler,
    );
  }
  const wrong = Object.entries(handler).find(([key, value]) => childOf(kept.node, key)?.value !== value);
  if (!wrong) return text;
  const [key, value] = wrong;
  const node = childOf(kept.node, key);
  const mended = node ? replaceNode(text, node, JSON.stringify(value)) : appendTo(text, kept.node, value, key);
  return withEntry(mended, registration, entry);
}

const emptyObject = (text: string): string => `{}${lineEndOf(text)}`;

/** Throws when the text does not parse, or has something else where hooks belong. */
export function addEntries(before: string | undefined, registration: Registration): string {
  let text = before ?? "";
  if (!parseJsonc(text)) text = text.replace(/^\uFEFF?/, `$&${emptyObject(text)}`);
  if (registration.versioned) text = withDefault(text, [], "version", 1);
  text = withDefault(text, [], registration.section, {});
  return registration.entries.reduce((edited, entry) => withEntry(edited, registration, entry), text);
}

/** Takes away an object or list that Belay's removal left empty, unless it was there before. */
function tidy(text: string, path: JsonPath, { empty }: Origin): string {
  const node = nodeAt(parseJsonc(text), path);
  if (!node || !isBare(text, node)) return text;
  const former = empty[path.join("/")] ?? (path.length === 0 ? "{}" : undefined);
  return former === undefined ? removeNode(text, node) : replaceNode(text, node, former);
}

function withoutKey(text: string, path: JsonPath, key: string): string {
  const node = nodeAt(parseJsonc(text), [...path, key]);
  return node ? removeNode(text, node) : text;
}

/** Undefined when the file is to go. Throws when the text does not parse. */
export function removeEntries(before: string, registration: Registration, origin: Origin): string | undefined {
  const { section } = registration;
  const ours = findOurs(parseJsonc(before), registration);
  if (ours.length === 0) return before;
  let text = before;
  for (let found = ours.at(-1); found; found = findOurs(parseJsonc(text), registration).at(-1)) {
    text = tidy(cut(text, found), [section, found.event], origin);
  }
  // In Antigravity's file the whole section is Belay's, with the switch that a person may have put in it.
  if (section === "belay") text = withoutKey(text, [section], "enabled");
  text = tidy(text, [section], origin);
  if (origin.lacked.includes("file")) text = withoutKey(text, [], "enabled");
  // Hooks that a person has since added to a file of Belay's making need its version.
  const isAdopted = origin.lacked.includes("object") && childOf(parseJsonc(text), section);
  if (origin.lacked.includes("version") && !isAdopted) text = withoutKey(text, [], "version");
  text = tidy(text, [], origin);
  if (origin.lacked.includes("file") && text.trim() === "{}") return undefined;
  return origin.lacked.includes("object") ? text.replace(/^(\uFEFF?)\{\}\r?\n/, "$1") : text;
}
