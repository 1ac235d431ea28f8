import { bundle, send } from "../programs/file-io.ts";
import { namesIn } from "../programs/names.ts";
import { parseOptions } from "../programs/options.ts";
import type { Program, Programs } from "../step.ts";

interface Upload {
  /** The words that come first, with alternatives: "s3 cp|mv". */
  readonly subcommand?: string;
  /** The last operand is the destination, and it is an upload only when that fits. */
  readonly to?: RegExp;
  /** Options whose value names the files. Without them, the operands do. */
  readonly files?: string;
}

const BUCKET = /^[a-z\d]+:\/\//;
const VALUED = namesIn("profile region project endpoint-url config exclude include d desc t title n notes R repo");

const UPLOADS: Readonly<Record<string, readonly Upload[]>> = {
  aws: [
    { subcommand: "s3 cp|mv|sync", to: BUCKET },
    { subcommand: "s3api put-object", files: "body" },
  ],
  gcloud: [{ subcommand: "storage cp|mv|rsync", to: BUCKET }],
  gsutil: [{ subcommand: "cp|mv|rsync", to: BUCKET }],
  az: [{ subcommand: "storage blob|file upload|upload-batch", files: "f file s source" }],
  azcopy: [{ subcommand: "copy|cp|sync", to: BUCKET }],
  s3cmd: [{ subcommand: "put|sync", to: BUCKET }],
  rclone: [{ subcommand: "copy|copyto|move|moveto|sync", to: /^[\w.-]{2,}:/ }, { subcommand: "rcat" }],
  gh: [
    { subcommand: "gist create|new" },
    { subcommand: "release upload|create" },
    { subcommand: "issue|pr create|comment|edit", files: "F body-file" },
  ],
  glab: [{ subcommand: "snippet create" }, { subcommand: "release upload|create" }],
  pastebinit: [{}],
  wormhole: [{ subcommand: "send" }],
  croc: [{ subcommand: "send" }],
};

const asProgram =
  (uploads: readonly Upload[]): Program =>
  (args, step) => {
    for (const { subcommand = "", to, files } of uploads) {
      const words = namesIn(subcommand).filter(Boolean);
      const named = files === undefined ? [] : namesIn(files);
      const options = parseOptions(args, { valued: [...VALUED, ...named] });
      const fits = words.every((word, at) => word.split("|").includes(options.operands[at] ?? ""));
      if (!fits || options.has("help", "dry-run", "dryrun")) continue;
      const operands = options.operands.slice(words.length);
      if (to && !to.test(operands.pop() ?? "")) continue;
      const sent = files === undefined ? operands : options.values(...named);
      // Filters are not followed, so with one only the files that are named count.
      const isFiltered = options.has("exclude", "include", "x", "filter");
      const local = sent.filter(
        (name) => !BUCKET.test(name) && !(isFiltered && step.files.type(step.resolve(name)) === "folder"),
      );
      if (local.length > 0)
        send(
          bundle(
            local.filter((name) => name !== "-"),
            step,
          ),
          step,
        );
      if (sent.includes("-") || (files === undefined && !to)) send(step.stdin, step);
    }
  };

/** Programs that put local files on a server, which matters when one holds secrets. */
export const uploadPrograms: Programs = Object.fromEntries(
  Object.entries(UPLOADS).map(([name, uploads]) => [name, asProgram(uploads)]),
);
