import type { Step } from "../step.ts";
import type { Stream } from "../text.ts";
import { namesIn, programName } from "./names.ts";
import { runLine } from "./scripts.ts";

/** Their arguments name commands without running them. */
const ONLY_MENTION = new Set(
  namesIn(`
    man tldr info help apropos whatis which whereis where type hash alias unalias complete compgen history cheat
    pgrep pkill killall ps logger say notify-send figlet cowsay banner explainshell shellcheck
    apt apt-get apt-cache dpkg dnf yum apk pacman brew snap winget choco scoop pip pipx gem cargo go asdf systemctl
    claude codex gemini copilot belay
  `),
);
const WORTH_FOLLOWING = new Set(
  namesIn("git sh bash zsh sudo env npm npx pnpm yarn make find dd shred rsync psql mysql ssh"),
);
const MOST_WORDS_BEFORE = 8;
const TAKES_LINE = /^(?:-c|--(?:command|cmd|exec|run))$/;

/** `secrets-tool run -- rm -rf src`: a program that Belay does not know, in front of one that it does. */
export function lookThrough(runner: string, args: readonly string[], step: Step): Promise<Stream> | undefined {
  if (ONLY_MENTION.has(runner)) return undefined;
  const { policy } = step.situation;
  const isKnownTool = policy.commandRules(runner).length > 0;
  const isFollowed = (name: string): boolean => WORTH_FOLLOWING.has(name) || policy.commandRules(name).length > 0;
  const startsCommand = (arg: string, at: number): boolean => {
    const isAnnounced = /^(?:--|run|exec)$/.test(args[at - 1] ?? "");
    if (at === args.length - 1 || (isKnownTool ? args[at - 1] !== "--" : at > MOST_WORDS_BEFORE && !isAnnounced)) {
      return false;
    }
    const name = /^\/(?:usr\/)?(?:local\/)?s?bin\//.test(arg) ? programName(arg) : arg;
    // Many tools have an `rm` of their own.
    if (name === "rm")
      return isAnnounced || args.includes("-rf", at) || args.includes("-fr", at) || args[at + 1] === "-r";
    return isFollowed(name);
  };
  const start = args.findIndex(startsCommand);
  if (start >= 0) return step.maybe(() => step.run(args.slice(start)));
  // `devbox --command 'rm -rf src'`
  const line = args.find((arg, at) => {
    const [first = "", second] = !isKnownTool && TAKES_LINE.test(args[at - 1] ?? "") ? namesIn(arg) : [];
    return second !== undefined && (first === "rm" || first === "cd" || isFollowed(first));
  });
  return line === undefined ? undefined : step.maybe(() => runLine(line, step));
}
