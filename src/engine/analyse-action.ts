import type { Action, Content, TextEdit } from "./action.ts";
import { LimitError, MAX_COMMAND_BYTES } from "./limits.ts";
import type { Step } from "./step.ts";
import { isKnown, UNKNOWN } from "./text.ts";

/** Hosts forgive line ends that differ from the file's. An edit that fits nowhere leaves the text unknown. */
function applyEdit(text: string, { find, replace, all }: TextEdit): string {
  if (find === "") return text + replace;
  const respell = (part: string): string => (text.includes(find) ? part : part.replace(/\r?\n/g, "\r\n"));
  const [before, after] = [respell(find), respell(replace)];
  if (!text.includes(before)) return `${text}${UNKNOWN}${replace}`;
  return all ? text.replaceAll(before, () => after) : text.replace(before, () => after);
}

function write(path: string, content: Content, step: Step): void {
  if (content.kind === "whole" || content.kind === "append") {
    const mode = content.kind === "whole" ? "replace" : "append";
    return step.emit({ kind: "write", path, mode, content: { text: content.text } });
  }
  const text =
    content.kind === "sketch"
      ? `${UNKNOWN}${content.text}${UNKNOWN}`
      : content.edits.reduce(applyEdit, step.files.read(path)?.text ?? "");
  step.emit({ kind: "write", path, mode: "edit", content: { text } });
}

export async function analyseAction(action: Action, step: Step): Promise<void> {
  const locate = (path: string): string =>
    step.resolve(path.replace(/^~(?=$|[\\/])/, () => step.situation.places.home));
  switch (action.kind) {
    case "run": {
      if (Buffer.byteLength(action.command) > MAX_COMMAND_BYTES) {
        throw new LimitError("is longer than the limit of 1 MiB for a command");
      }
      // Shells drop NUL bytes, so one must not pass for text that is unknown.
      const text = isKnown(action.command) ? action.command : action.command.replaceAll(UNKNOWN, "");
      return step.print(await step.script({ text }, action.shell));
    }
    case "write":
      return write(locate(action.path), action.content, step);
    case "delete":
      return step.emit({ kind: "delete", paths: [locate(action.path)], recursive: true, swept: false });
    case "move":
      return step.emit({ kind: "move", from: locate(action.from), to: locate(action.to) });
    case "read":
      return step.emit({ kind: "read", path: locate(action.path), use: "print" });
    case "fetch":
      if (/^file:/i.test(action.url)) step.print(await step.run(["curl", action.url]));
      return;
    case "mcp":
      return (await import("./mcp.ts")).analyseMcp(action, step);
  }
}
