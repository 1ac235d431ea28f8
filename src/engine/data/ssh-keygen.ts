import { writeOperand } from "../programs/file-io.ts";
import { namesIn } from "../programs/names.ts";
import { parseOptions } from "../programs/options.ts";
import { join } from "../paths.ts";
import type { Program } from "../step.ts";
import { OPAQUE } from "../text.ts";

const VALUED = namesIn("a b C D E F f I J j K M m N n O P R r s t V w Y Z z");
/** With any of these it reads a key or tends `known_hosts`, and makes no key. */
const OTHER_JOBS = namesIn("A B D e F H i k L l M Q R r s Y y");

export const sshKeygen: Program = (args, step) => {
  const options = parseOptions(args, { valued: VALUED });
  if (options.has("help", ...OTHER_JOBS)) return;
  const usual = join(step.variable("HOME") ?? "", `.ssh/id_${options.value("t") ?? "ed25519"}`);
  writeOperand(options.value("f") ?? usual, OPAQUE, step, options.has("p", "c") ? "edit" : "replace");
};
