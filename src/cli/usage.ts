import { InvalidArgumentError, Option } from "commander";

export const jsonOption = (): Option => new Option("--json", "print the result as JSON");

export const yesOption = (): Option => new Option("-y, --yes", "agree without being asked");

export const timeoutOption = (description: string): Option =>
  new Option("--timeout <seconds>", description).argParser((text) => {
    if (Number.isFinite(Number(text)) && Number(text) > 0) return Number(text);
    throw new InvalidArgumentError("Give a number above 0.");
  });

/** For `addHelpText("after", …)`. */
export const examples = (...lines: readonly string[]): string =>
  `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
