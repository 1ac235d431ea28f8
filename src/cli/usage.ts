import { Option } from "commander";

export const jsonOption = (): Option => new Option("--json", "print the result as JSON");

export const yesOption = (): Option => new Option("-y, --yes", "agree without being asked");

/** For `addHelpText("after", …)`. */
export const examples = (...lines: readonly string[]): string =>
  `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
