import type { Program, Programs } from "../step.ts";
import { UNKNOWN } from "../text.ts";
import { bundle, readInputs, within, writeOperand } from "./file-io.ts";
import { named, namesIn } from "./names.ts";
import { parseOptions } from "./options.ts";
import { deleteOperands } from "./remove.ts";

const tar: Program = ([first = "", ...rest], step) => {
  const options = parseOptions([first[0] === "-" ? first : `-${first}`, ...rest], {
    valued: namesIn("f C T X I file directory exclude files-from strip-components"),
  });
  const archive = options.value("f", "file") ?? "-";
  if (!options.has("c", "create")) {
    return options.has("O", "to-stdout") ? { ...readInputs([archive], step), text: UNKNOWN } : undefined;
  }
  const inner = within(options.value("C", "directory"), step);
  const content = options.has("exclude", "X") ? { text: UNKNOWN } : bundle(options.operands, inner);
  if (archive !== "-") writeOperand(archive, content, step, "replace");
  if (options.has("remove-files")) deleteOperands(options.operands, true, inner);
  return archive === "-" ? content : undefined;
};

const zip: Program = (args, step) => {
  const end = args.indexOf("-x");
  const options = parseOptions(end < 0 ? args : args.slice(0, end), { valued: ["P", "b", "n", "t"] });
  const [archive, ...files] = options.operands;
  if (archive === undefined) return undefined;
  const content = end < 0 ? bundle(files, step) : { text: UNKNOWN };
  if (archive !== "-") writeOperand(archive, content, step, "append");
  if (options.has("m", "move")) deleteOperands(files, true, step);
  return archive === "-" ? content : undefined;
};

const compress: Program = (args, step, name) => {
  const options = parseOptions(args);
  if (options.operands.length > 0 && !options.has("c", "stdout")) return undefined;
  const input = readInputs(options.operands, step);
  const unpacks = name.includes("un") || options.has("d", "decompress");
  return { ...input, text: UNKNOWN, origin: input.origin ?? (unpacks ? "decoder" : undefined) };
};

export const archivePrograms: Programs = {
  ...named("tar gtar bsdtar", tar),
  ...named("gzip gunzip bzip2 bunzip2 xz unxz zstd", compress),
  zip,
};
