import { absolute, join, nameOf, parentOf, rootOf } from "../../paths.ts";
import type { Step } from "../../step.ts";
import { isKnown, UNKNOWN } from "../../text.ts";
import { quote } from "../task.ts";

export interface Whereabouts {
  readonly justfile: string;
  /** Where just was started. */
  readonly invocation: string;
}

/** The functions of just that paths and conditions are usually made with. Any other gives unknown text. */
export function callFunction(name: string, args: readonly string[], step: Step, where: Whereabouts): string {
  const [first = "", second, third = ""] = args;
  const { platform } = step.situation;
  switch (name.replace(/_dir(?=$|_native)/, "_directory")) {
    case "env":
    case "env_var":
    case "env_var_or_default":
      return step.variable(first) ?? second ?? UNKNOWN;
    case "justfile":
    case "source_file":
      return where.justfile;
    case "justfile_directory":
    case "source_directory":
      return parentOf(where.justfile);
    case "invocation_directory":
    case "invocation_directory_native":
      return where.invocation;
    case "home_directory":
      return step.variable("HOME") ?? UNKNOWN;
    case "just_executable":
      return "just";
    case "require":
    case "which":
    case "clean":
      return first;
    case "os":
      return platform === "darwin" ? "macos" : platform === "win32" ? "windows" : platform;
    case "os_family":
      return platform === "win32" ? "windows" : "unix";
    case "absolute_path":
      return absolute(step.cwd, first);
    case "canonicalize":
      return step.files.real(step.resolve(first));
    case "path_exists":
      return isKnown(first) ? `${step.files.type(step.resolve(first)) !== undefined}` : UNKNOWN;
    case "join":
      return args
        .reduce((path, part) => (rootOf(part) === undefined ? join(path, part) : part), ".")
        .replace(/^\.\//, "");
    case "parent_directory":
      return parentOf(first);
    case "file_name":
      return nameOf(first);
    case "quote":
      return quote(first);
    case "replace":
      return first.replaceAll(second ?? "", () => third);
    case "trim":
      return first.trim();
    case "lowercase":
      return first.toLowerCase();
    case "uppercase":
      return first.toUpperCase();
    default:
      return UNKNOWN;
  }
}
