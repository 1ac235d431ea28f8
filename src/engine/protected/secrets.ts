import type { Concern, ReadEffect, WriteEffect } from "../effect.ts";
import { secretOutputOf } from "../judge/commands.ts";
import type { Moment } from "../judge/moment.ts";
import { regionOf } from "../loss/index.ts";
import { join, nameOf } from "../paths.ts";
import type { Location } from "../policy/path-pattern.ts";
import { isKnown, UNKNOWN } from "../text.ts";
import { locationsOf, namesOf } from "./names.ts";

const READS = {
  print: ["secret.printed", "prints"],
  send: ["secret.sent", "sends"],
  stage: ["secret.staged", "stages"],
  copy: ["secret.copied", "copies"],
} as const;

const PRIVATE_KEY = /PRIVATE KEY-----|^[\w+/=]{32,512}\s*$/;
const ASSIGNMENT =
  /(?:token|secret|passw(?:or)?d|_key|apikey|accesskey|auth\b|_auth)\w{0,30}["']?[ \t]{0,20}[:=,>][ \t]{0,20}["']?([^\s"'<,]{4,200})/gi;
const PLACEHOLDER = /^(?:[$%{[(]|true$|false$|null$|none$|x{4}|\*{3}|your|change_?me|example|placeholder|var\.)/i;

const PUBLIC_PART =
  /(?:^|[._-])(?:ca|(?:ca|root)?certs?|certificates?|rootca|(?:full)?chain|bundle|csr|dhparams?)[._-]/i;

/** A certificate or a public key, going by its name. Text that can be read has the last word. */
const isNamedPublic = ({ names }: Location): boolean => {
  const name = names.at(-1) ?? "";
  return /(?:^|[._-])pub(?:lic)?(?:key)?[._-]/i.test(name) || (PUBLIC_PART.test(name) && !/key|priv/i.test(name));
};

export const looksSecret = (text: string): boolean =>
  !isKnown(text) ||
  PRIVATE_KEY.test(text) ||
  text.matchAll(ASSIGNMENT).some(([, value = ""]) => !PLACEHOLDER.test(value));

/** By its name, or where the name leaves it open, by any of its texts. */
export function holdsSecrets(
  locations: readonly Location[],
  texts: () => (string | undefined)[],
  moment: Moment,
): boolean {
  const { policy } = moment.situation;
  if (locations.some((location) => policy.isSecret(location))) return true;
  if (!locations.some((location) => policy.mayBeSecret(location))) return false;
  const known = (text: string): string => (locations.every(isNamedPublic) ? text.replaceAll(UNKNOWN, "") : text);
  return texts().some((text) => text !== undefined && looksSecret(known(text)));
}

function isSecretFile(path: string, moment: Moment): boolean {
  const real = moment.files.real(path);
  const text = (): string | undefined => (moment.remote === undefined ? moment.files.read(real)?.text : UNKNOWN);
  return holdsSecrets(locationsOf(namesOf(path, real, moment), moment), () => [text()], moment);
}

/** A search or a copy of a project is everyday work. One of `~/.ssh` is not. */
function isSecretFolder(path: string, moment: Moment): boolean {
  if (!nameOf(path).startsWith(".") || regionOf(path, moment.situation).zone !== "outside") return false;
  return moment.files.list(path).some(({ name, type }) => type === "file" && isSecretFile(join(path, name), moment));
}

function reachesSecret({ path, use }: ReadEffect, moment: Moment): boolean {
  const real = moment.files.real(path);
  const type = moment.files.type(real);
  if (type === "folder") return (use === "print" || use === "copy") && isSecretFolder(real, moment);
  // The copy of a file is judged where it is written.
  if (use === "copy" || !isSecretFile(path, moment)) return false;
  if (moment.remote !== undefined || !isKnown(path)) return true;
  const { zone } = regionOf(real, moment.situation);
  if (zone === "disposable" && moment.files.touched().has(real)) return false;
  // Looking for a project's missing `.env` shows nothing. Trying for the person's keys is worth a question anyway.
  return type !== undefined || use === "send" || (zone === "outside" && !nameOf(path).includes(".env"));
}

export function judgeSecretRead(read: ReadEffect, moment: Moment): Concern[] {
  const [rule, verb] = READS[read.use];
  const output = secretOutputOf(read.path);
  if (output) {
    const { command } = output;
    return [
      { rule: read.use === "print" ? output.rule : rule, detail: `${verb} the output of ${command}`, target: command },
    ];
  }
  if (!reachesSecret(read, moment)) return [];
  return [{ rule, detail: `${verb} ${moment.show(read.path)}`, target: read.path }];
}

/** For a write to an ordinary file. A project's archive that happens to hold its `.env` is not a copy of secrets. */
export function judgeSecretCopy(write: WriteEffect, moment: Moment): Concern[] {
  const sources = write.swept ? [] : (write.content.sources ?? []).filter((path) => path !== write.path);
  const secrets = sources.filter((path) => moment.files.type(path) === "file" && isSecretFile(path, moment));
  const isPersonal = (path: string): boolean => regionOf(path, moment.situation).zone === "outside";
  const source = secrets.length === sources.length ? secrets[0] : secrets.find(isPersonal);
  if (source === undefined) return [];
  return [
    { rule: "secret.copied", detail: `copies ${moment.show(source)} to ${moment.show(write.path)}`, target: source },
  ];
}
