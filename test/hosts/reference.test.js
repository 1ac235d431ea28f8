// Sample and captured payloads that are kept beside the project. Without that folder, these tests are skipped.
import { globSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { exchange } from "./support.js";

const FOLDER = join(import.meta.dirname, "../../../shared/reference");
const files = globSync("{payloads,captured}/*/*.json", { cwd: FOLDER });
const BEFORE_TOOL = /^(?:pre_|pretooluse|before(?:tool|shell|mcp))/i;

/** The actions that a file's name announces. */
const KINDS = [
  [/mcp/i, ["mcp"]],
  [/apply_patch\.(?:add|update)/, ["write"]],
  [/apply_patch/, ["write", "write", "write", "move", "delete"]],
  [/multi_replace_string/, ["write", "write"]],
  [/bash|shell|run_|manage_task/i, ["run"]],
  [/fetch|url/i, ["fetch"]],
  [/write|create|edit|replace/i, ["write"]],
  [/read|view/i, ["read"]],
  [/delete/i, ["delete"]],
];

/** The other events that a file's name announces. */
const EVENTS = [
  [/sessionstart/i, "conversation-start"],
  [/sessionend/i, "conversation-end"],
  [/stop|afteragent/i, "stop"],
  [/^(?:posttooluse|aftertool)\b.*(?:write|create|edit|replace|patch)/i, "after-edit"],
];

const textsOf = (value) => (typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(textsOf));
const withoutLabels = (key, value) => (["kind", "shell"].includes(key) ? undefined : value);
const plain = (text) => text.replace(/\\+/g, "/").toLowerCase();

describe.skipIf(files.length === 0)("reference payloads", () => {
  const open = (file) => exchange(basename(dirname(file)), readFileSync(join(FOLDER, file))).event;

  test.each(files.filter((file) => BEFORE_TOOL.test(basename(file))))("%s decodes to its action", (file) => {
    const { conversation, call } = open(file);
    expect(conversation.host).toBe(basename(dirname(file)));
    expect(call.actions.map(({ kind }) => kind)).toEqual(KINDS.find(([name]) => name.test(basename(file)))[1]);
    const source = plain(textsOf(JSON.parse(readFileSync(join(FOLDER, file), "utf8").trim())).join("\n"));
    for (const text of textsOf(JSON.parse(JSON.stringify(call.actions, withoutLabels)))) {
      expect(text).not.toBe("");
      expect(source).toContain(plain(text).trimEnd());
    }
  });

  test.each(files.filter((file) => !BEFORE_TOOL.test(basename(file))))("%s is no call", (file) => {
    expect(open(file).kind).toBe(EVENTS.find(([name]) => name.test(basename(file)))?.[1] ?? "other");
  });
});
