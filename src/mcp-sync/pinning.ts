// Runners that fetch a package at each launch run whatever its publisher released last, unless a version is named.
import type { Launch } from "./server.ts";

interface Runner {
  readonly start: RegExp;
  /** Options whose value is the package. */
  readonly names?: RegExp;
  /** Other options that take a value. */
  readonly skips: RegExp;
  readonly pinned: RegExp;
}

const RUNNERS: readonly Runner[] = [
  {
    start: /^(?:npx|pnpx|bunx|(?:npm|bun) (?:exec|x)|(?:pnpm|yarn) dlx)$/,
    names: /^(?:-p|--package)$/,
    skips: /^(?:--registry|--cache|--prefix|--userconfig|--loglevel|--node-options)$/,
    pinned: /.@v?\d+\.\d+\.\d+(?:[-+][\w.-]+)?$|#[\da-f]{40}$/,
  },
  {
    start: /^(?:uvx|tool run|pipx run)$/,
    names: /^(?:--from|--spec)$/,
    skips: /^(?:-p|-w|--python|--with.*|--(?:default-|extra-)?index(?:-url)?|--env-file|--directory|--pip-args)$/,
    pinned: /(?:==|@)v?\d[\w.!+-]*$|@[\da-f]{40}\b/,
  },
  {
    start: /^(?:docker|podman) run$/,
    skips: /^(?:-[a-z]*[ehlmpuvw]|--(?!rm$|init$|interactive$|tty$|detach$|privileged$|read-only$|quiet$)[\w-]+)$/,
    pinned: /@sha256:[\da-f]{64}$|:(?!latest$|main$)[\w.-]+$/,
  },
];

function packageAfter(words: readonly string[], { names, skips }: Runner): string | undefined {
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? "";
    if (!word.startsWith("-")) return word;
    const [, option = word, value] = /^([^=]+)=(.*)$/.exec(word) ?? [];
    if (names?.test(option)) return value ?? words[at + 1];
    if (value === undefined && skips.test(option)) at++;
  }
  return undefined;
}

/** Also behind `cmd /c`, `sh -c` or `env`. */
export function unpinnedPackage({ address, args }: Launch): string | undefined {
  const words = [
    address,
    ...args.flatMap((arg, at) => (/^(?:-l?c|\/c)$/i.test(args[at - 1] ?? "") ? arg.split(/\s+/) : arg)),
  ];
  const programs = words.map((word) => (word.split(/[\\/]/).at(-1) ?? "").replace(/\.(?:cmd|exe)$/i, "").toLowerCase());
  for (const [at, program] of programs.entries()) {
    const runner = RUNNERS.find(({ start }) => start.test(program) || start.test(`${programs[at - 1]} ${program}`));
    if (!runner) continue;
    const name = packageAfter(words.slice(at + 1), runner);
    return name && !/^(?:[./~]|file:|[a-z]:\\)/i.test(name) && !runner.pinned.test(name) ? name : undefined;
  }
  return undefined;
}
