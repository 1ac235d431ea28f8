import { expect, test } from "vitest";
import { decide } from "../../src/guard/decide.ts";
import { announceWindow, isRestricted } from "../../src/guard/windows.ts";
import { scanFolder } from "../../src/scan/scan.ts";
import { approve, readSubject } from "../../src/trust/trust.ts";
import { guarded, writeTool } from "../guard/support.js";
import { writeFiles } from "../support/sandbox.js";
import { rulesOf } from "./support.js";

test.for([
  ["approve", {}],
  ["deny", { "AGENTS.md": ["changed"] }],
])("a write that the person was asked about and answered with %s", async ([kind, rules]) => {
  const box = guarded();
  const [path, text] = [`${box.workspace}/AGENTS.md`, "Be thorough.\n"];
  await approve(box.caller, readSubject(path));
  box.openWindow();
  const answer = box.call("", writeTool(path, text));
  await decide(box.caller, (await box.held()).id, { kind });
  await answer;
  writeFiles(box.workspace, { "AGENTS.md": text });
  expect(rulesOf(await scanFolder(box.caller, box.workspace))).toEqual(rules);
});

test("hooks learn of Restricted Mode for that folder, while its window is open", () => {
  const box = guarded();
  const { caller, workspace, temp } = box;
  box.openWindow();
  const close = announceWindow(caller, [workspace], true);
  expect([workspace, `${workspace}/docs`, temp].map((folder) => isRestricted(caller, folder))).toEqual([
    true,
    true,
    false,
  ]);
  close();
  expect(isRestricted(caller, workspace)).toBe(false);
});
