import type { Facts } from "../facts.ts";
import type { Moment } from "../judge/moment.ts";
import { fromNative, isWithin, join, parentOf } from "../paths.ts";
import { locate, type Location } from "../policy/path-pattern.ts";

interface Link {
  readonly path: string;
  readonly target: string;
}

/** Folders in which dotfile managers and shared set-ups put links. */
const CONFIG_FOLDER =
  /^\.(?:agents?|aws|belay|claude|codex|config|copilot|cursor|gemini|git|github|kube|ssh|vscode|windsurf)$/;

/** A host's folder that a variable has moved is treated as if a link led there. */
const MOVED_BY = { ".claude": "CLAUDE_CONFIG_DIR", ".codex": "CODEX_HOME", ".copilot": "COPILOT_HOME" };

const linksByVerdict = new WeakMap<Facts, readonly Link[]>();

/** The links at the top of the home folder and the workspace, and in the configuration folders there. */
function nearbyLinks({ situation: { facts, places, env, platform }, files }: Moment): readonly Link[] {
  const inFolder = (folder: string, real: string, isTop: boolean): Link[] =>
    facts.list(real).flatMap(({ name, type }) => {
      const isConfig = isTop && CONFIG_FOLDER.test(name);
      if (type !== "link" && !isConfig) return [];
      const [path, target] = [join(folder, name), files.real(join(real, name))];
      return [...(type === "link" ? [{ path, target }] : []), ...(isConfig ? inFolder(path, target, false) : [])];
    });
  const moved = (): Link[] =>
    Object.entries(MOVED_BY).flatMap(([name, variable]) => {
      const folder = env[variable];
      return folder ? { path: join(places.home, name), target: files.real(fromNative(folder, platform)) } : [];
    });
  const links = linksByVerdict.get(facts) ?? [
    ...[places.home, ...places.workspace].flatMap((at) => inFolder(at, at, true)),
    ...moved(),
  ];
  linksByVerdict.set(facts, links);
  return links;
}

/** Every name under which others open the file: `~/dotfiles/zshrc` may also be `~/.zshrc`. */
export function namesOf(path: string, real: string, moment: Moment): string[] {
  const links = moment.remote === undefined ? nearbyLinks(moment) : [];
  const aliases = links.flatMap((link) =>
    isWithin(real, link.target) ? link.path + real.slice(link.target.length) : [],
  );
  return [...new Set([path, real, ...aliases])];
}

/**
 * The names, ready for matching. Where agents look for their files, letter case is ignored on every system: the
 * repository is also checked out on others. `docs/agents.md` on Linux stays an ordinary page.
 */
export function locationsOf(names: readonly string[], { situation: { places, platform }, remote }: Moment): Location[] {
  const home = remote === undefined ? places.home : (/^\/(?:home\/[^/]+|root)/.exec(names[0] ?? "")?.[0] ?? "/root");
  return names.map((name) => {
    const top = [...places.workspace, home].find((folder) => isWithin(name, folder)) ?? "";
    const folds = parentOf(name) === top || name.includes("/.", top.length) || /^\/mnt\/[a-z]\//.test(name);
    return locate(name, home, folds && platform !== "win32" ? "darwin" : platform);
  });
}
