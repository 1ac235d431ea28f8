import { blur } from "./scope.ts";
import { ARGUMENTS, FOLDER, type Result, type Shell } from "./shell.ts";

const MAX_COMBINATIONS = 32;

function forkedNames(text: string, shell: Shell): string[] {
  const mentioned = [...text.matchAll(/\$\{?[#!]?([A-Za-z_]\w*|[@*\d#])/g)].map(([, name = ""]) =>
    /^[A-Za-z_]/.test(name) ? name : ARGUMENTS,
  );
  return [...new Set([FOLDER, ...mentioned])].filter((name) => shell.candidates(name).length > 1);
}

/** Runs `body` once for each value that the folder, and the variables that the text mentions, may have here. */
export function overCandidates(text: string, shell: Shell, body: () => Promise<Result>): Promise<Result> {
  if (!shell.hasForked && !text.includes("TMPDIR")) return body();
  const fork = ([name, ...rest]: readonly string[], combinations: number): Promise<Result> => {
    if (name === undefined) return body();
    const all = shell.candidates(name);
    const values = combinations * all.length > MAX_COMBINATIONS ? [blur(all)] : all;
    return shell.either(
      values.map((value) => () => {
        shell.set(name, value);
        return fork(rest, combinations * values.length);
      }),
    );
  };
  return fork(forkedNames(text, shell), 1);
}
