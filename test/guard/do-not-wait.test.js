import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { answerHook } from "../../src/guard/answer.ts";
import { decide } from "../../src/guard/decide.ts";
import { readAnswer } from "../../src/hosts/staged.ts";
import { guarded, HOOK } from "./support.js";

async function answer(box, command, { conversation, ...options } = {}) {
  const payload = Buffer.from(box.payload(command, { conversation }));
  const output = await answerHook("claude-code", payload, box.caller, {
    hookProgram: HOOK,
    doNotWait: true,
    ...options,
  });
  return output ? readAnswer("claude-code", output) : "declined";
}

const stateOf = ({ home }) =>
  readdirSync(home, { recursive: true })
    .filter((name) => name.startsWith(".belay") && !name.includes("windows"))
    .map((name) => `${name} ${statSync(join(home, name)).mtimeMs}`);

async function expectDeclined(box, command, options) {
  const before = stateOf(box);
  expect(await answer(box, command, options)).toBe("declined");
  expect(stateOf(box)).toEqual(before);
}

test("declines, with no trace, a first checkpoint, a large snapshot, a hold and a queued approval", async () => {
  const many = Array.from({ length: 300 }, (_, index) => [`many/${index}.md`, `${index}\n`]);
  const box = guarded({ unsaved: Object.fromEntries(many) });
  await expectDeclined(box, "ls", { conversation: "new" });
  // The other calls name no conversation, so that no checkpoint is taken in the background.
  await box.call("ls", { conversation: undefined });
  await expectDeclined(box, "rm -rf many");
  const close = box.openWindow();
  await expectDeclined(box, "rm -rf notes");
  close();
  await box.call("rm -rf notes", { conversation: undefined });
  await decide(box.caller, box.requests()[0].id, { kind: "approve" });
  await expectDeclined(box, "rm -rf notes");
});

test("answers all else as the hook's own process would", async () => {
  const box = guarded();
  await box.call("ls");
  const kinds = [];
  for (const command of ["ls", "rm notes/todo.md", "rm -rf notes", "rm -rf ~"])
    kinds.push(await answer(box, command, { conversation: "talk" }));
  expect(kinds).toEqual(["pass", "pass", "deny", "deny"]);
  expect(await box.story()).toEqual(["loss allowed", "ask queued", "deny denied"]);
});

test("a call whose deadline passes is refused", async () => {
  const box = guarded();
  const late = { doNotWait: false, startedAt: performance.now() - 900_000 };
  expect(await answer(box, "rm notes/todo.md", late)).toBe("deny");
});
