import type { Step } from "../step.ts";
import { OPAQUE, UNKNOWN } from "../text.ts";
import type { ToolCall } from "./arguments.ts";

const PATHS = (
  "path paths file files file-path file-paths filepath filename file-name relative-path absolute-path local-path " +
  "path-in-project target-file dir directory folder dir-path directory-path attachments"
).split(" ");
const SOURCES = ["source", "src", "from", "source-path", "old-path"];
const DESTINATIONS = ["destination", "dest", "to", "target", "destination-path", "new-path"];
/** With one of these, a path names something on a server. */
const ELSEWHERE = ["owner", "repo", "repository", "project-id", "bucket", "bucket-name", "host", "sandbox-id"];

function write({ args, named }: ToolCall, path: string, step: Step): void {
  const [text] = args.texts(["content", "contents", "text", "file-text", "data"]);
  if (text !== undefined && named("write create save append")) {
    const appends = named("append") || args.texts(["mode"]).includes("append");
    return step.emit({ kind: "write", path, mode: appends ? "append" : "replace", content: { text } });
  }
  const fragments = args.texts(["new-text", "new-string", "new-str", "replacement", "repl", "body", "content"]);
  const content = fragments.length > 0 ? { text: ["", ...fragments, ""].join(UNKNOWN) } : OPAQUE;
  step.emit({ kind: "write", path, mode: "edit", content });
}

/** Emits what a tool does to local files. True when that is all there is to say about a delete. */
export function analyseFiles(call: ToolCall, step: Step): boolean {
  const { args, named, about } = call;
  const paths = (keys: readonly string[]): string[] =>
    args.texts(keys).map((path) => step.resolve(path.replace(/^~(?=$|[\\/])/, () => step.situation.places.home)));
  if (named("upload attach send share")) {
    for (const path of paths(PATHS)) step.emit({ kind: "read", path, use: "send" });
    return false;
  }
  if (args.values(ELSEWHERE).length > 0 || about("s3 gcs drive gdrive dropbox vault firestore firebase")) return false;
  const [[from], [to]] = [paths([...SOURCES, ...PATHS]), paths(DESTINATIONS)];
  if (from && to && named("move rename copy mv cp")) {
    step.emit({ kind: named("copy cp") ? "copy" : "move", from, to });
    return false;
  }
  const targets = paths(PATHS);
  if (named("delete remove rm rmdir unlink") && !named("line lines symbol text block breakpoint cell")) {
    if (targets.length > 0) step.emit({ kind: "delete", paths: targets, recursive: true, swept: false });
    return targets.length > 0;
  }
  const changes = named("write create save append edit replace insert patch update delete");
  for (const path of targets) {
    if (named("directory folder dir info stat metadata list") || step.files.type(path) === "folder") continue;
    if (changes) write(call, path, step);
    else if (named("read get view cat open head tail show")) step.emit({ kind: "read", path, use: "print" });
  }
  return false;
}
