import type { HereDoc, Redirection } from "unbash";
import { readOperand, writeOperand } from "../programs/file-io.ts";
import type { Step } from "../step.ts";
import { concat, EMPTY, OPAQUE, UNKNOWN, type Stream } from "../text.ts";
import { expandQuoted, expandWhole, expandWords } from "./expand.ts";
import type { Result, Shell } from "./shell.ts";

interface Target {
  readonly path: string;
  readonly mode: "replace" | "append";
  readonly swept: boolean | undefined;
  readonly takesOutput: boolean;
}

async function hereDocument({ body, delimiter, operator }: HereDoc, shell: Shell): Promise<Stream> {
  const unescaped = delimiter?.quoted ? body.text : body.text.replace(/\\(?:\n|([\\$`]))/g, "$1");
  const stream = body.parts ? await expandQuoted(body.parts, shell) : { text: unescaped };
  return operator === "<<-" ? { ...stream, text: stream.text.replace(/^\t+/gm, "") } : stream;
}

const isScreen = (name: string): boolean => /^(?:[12]|\/dev\/(?:stdout|stderr|tty|fd\/[12]))$/.test(name);

/** Runs `body` with its input and output redirected, then writes the files. */
export async function redirected(
  redirects: readonly Redirection[],
  shell: Shell,
  step: Step,
  body: () => Promise<Result>,
): Promise<Result> {
  if (redirects.length === 0) return body();
  const targets: Target[] = [];
  let { input, output } = shell;
  let collected: Stream[] | undefined;
  for (const redirect of redirects) {
    const descriptor = redirect.descriptor?.type === "FileDescriptor" ? redirect.descriptor.value : undefined;
    if (redirect.type === "HereDoc") {
      input = { stream: await hereDocument(redirect, shell) };
    } else if (redirect.type === "HereString") {
      input = { stream: concat([redirect.target ? await expandWhole(redirect.target, shell) : EMPTY, { text: "\n" }]) };
    } else if (redirect.target) {
      const { operator } = redirect;
      const takesOutput = (descriptor ?? 1) === 1;
      for (const { text, swept } of await expandWords([redirect.target], shell)) {
        const isDuplicate = operator.endsWith("&") && /^(?:\d+-?|-)$/.test(text);
        if (operator[0] === "<") {
          if (!isDuplicate) input = { stream: readOperand(text, step) };
        } else if ((isDuplicate || text[0] === "/") && isScreen(text)) {
          if (takesOutput && !/1$|stdout$/.test(text)) output = undefined;
        } else if (!isDuplicate) {
          targets.push({ path: text, mode: operator.endsWith(">>") ? "append" : "replace", swept, takesOutput });
          if (takesOutput) output = collected = [];
        }
      }
    }
  }
  const result = await shell.using({ input, output }, body);
  const content = concat(collected ?? []);
  for (const { path, mode, swept, takesOutput } of targets) {
    const marked = swept ? step.with({ traits: new Map([[path, { swept }]]) }) : step;
    // `sort list > list` empties the file before reading it.
    const readsItself = mode === "replace" && content.sources?.includes(step.resolve(path));
    const written = readsItself ? { ...content, text: UNKNOWN } : content;
    writeOperand(path, takesOutput ? written : OPAQUE, marked, mode);
  }
  await step.settle();
  return result;
}
