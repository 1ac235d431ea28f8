// Writes a server the way one host wants it. A reference is never replaced by its value.
import { sep } from "node:path";
import type { Dialect } from "./dialects.ts";
import type { Entry } from "./documents/document.ts";
import { carryFields, isSwitchedOff } from "./fields.ts";
import * as refs from "./references.ts";
import { type Launch, mapLaunch, mapTexts, type Server, type Texts, textsOf } from "./server.ts";
import { wrap, type Wrapper } from "./wrapper/entry.ts";

export interface Destination {
  readonly name: string;
  readonly dialect: Dialect;
  readonly home: string;
  /** Used for a local server whose references the host cannot fill in. */
  readonly wrapper?: Wrapper;
}

export type Translation =
  | { readonly entry: Entry; readonly notes: readonly string[]; readonly wrapped: boolean }
  | { readonly entry?: undefined; readonly reason: string; readonly wrappable: boolean };

const isEmpty = (value: unknown): boolean =>
  value === undefined || (typeof value === "object" && Object.keys(value ?? {}).length === 0);
const withoutEmpty = (entry: Entry): Entry =>
  Object.fromEntries(Object.entries(entry).filter(([, value]) => !isEmpty(value)));
const referencesOf = (launch: Launch): refs.Reference[] => textsOf(launch).flatMap(refs.referencesIn);
const variablesOf = (launch: Launch): string[] => [...new Set(referencesOf(launch).map(({ name }) => name))];

function obstacle(name: string, server: Server, { name: host, dialect }: Destination): string | undefined {
  const { launch } = server;
  const badName = dialect.refuseName?.(name);
  if (badName) return `${host} would not load it: ${badName}.`;
  if (!dialect.transports.includes(launch.transport)) return `${host} has no ${launch.transport} transport.`;
  if (isSwitchedOff(server) && !dialect.settings?.disabled) return `It is switched off, and ${host} would start it.`;
  const prompted = textsOf(launch)
    .map((text) => refs.PROMPTED.exec(text)?.[0])
    .find(Boolean);
  if (prompted) return `${prompted} has a value only in its own VS Code file. Use an environment variable.`;
  const folder = dialect.editorVariables
    ? undefined
    : variablesOf(launch).find((it) => it.startsWith("workspaceFolder"));
  return folder && `${host} has no \${${folder}}. Write the path itself.`;
}

function spell(launch: Launch, { name: host, dialect, home }: Destination, notes: string[]): Launch {
  return mapLaunch(launch, (text) => {
    const literal = dialect.bareReferences && text.search(refs.BARE) >= 0;
    if (literal) notes.push(`${host} takes the "$" in one of its values for the start of a variable.`);
    return refs.replaceReferences(text, ({ name, fallback }, whole) => {
      if (refs.isEditorVariable(name)) return dialect.editorVariables ? whole : name === "userHome" ? home : sep;
      if (dialect.references !== "env") return whole;
      if (fallback !== undefined) notes.push(`Left out, as ${host} cannot express it: the default of \${${name}}.`);
      return refs.spellReference(name, dialect);
    });
  });
}

/** Codex has no syntax for references, but fields that name variables. Gives those, and what remains of the launch. */
function liftVariables(launch: Launch): [Launch, Entry] {
  const split = (texts: Texts, isLifted: (key: string, value: string) => unknown): [Texts, Texts] => {
    const groups = Object.groupBy(Object.entries(texts), (field) => (isLifted(...field) ? "lifted" : "kept"));
    return [Object.fromEntries(groups.lifted ?? []), Object.fromEntries(groups.kept ?? [])];
  };
  const bearer = (key: string, value: string): string | undefined =>
    /^authorization$/i.test(key) && /^bearer /i.test(value)
      ? refs.soleVariable(value.slice("bearer ".length))
      : undefined;
  const [passed, env] = split(launch.env, (key, value) => refs.soleVariable(value) === key);
  const [token, others] = split(launch.headers, bearer);
  const [named, headers] = split(others, (_key, value) => refs.soleVariable(value));
  const fields = {
    env_vars: Object.keys(passed),
    bearer_token_env_var: Object.entries(token).map((field) => bearer(...field))[0],
    env_http_headers: mapTexts(named, (value) => refs.soleVariable(value) ?? value),
  };
  return [{ ...launch, env, headers }, fields];
}

function launchFields({ transport, address, args, env, cwd, headers }: Launch, dialect: Dialect): Entry {
  const type = dialect.typed.includes(transport) ? transport : undefined;
  if (transport === "stdio") return { type, command: address, args, env, cwd };
  return { type, [dialect.urlKey]: address, [dialect.isToml ? "http_headers" : "headers"]: headers };
}

/** Takes out what has no meaning for the transport or the host, and names it. */
function trim(launch: Launch, { hasCwd }: Dialect): [Launch, string[]] {
  const unusable =
    launch.transport === "stdio"
      ? { headers: {}, ...(!hasCwd && { cwd: undefined }) }
      : { args: [], env: {}, cwd: undefined };
  return [{ ...launch, ...unusable }, Object.keys(unusable).filter((key) => !isEmpty(launch[key as keyof Launch]))];
}

export function translate(name: string, server: Server, destination: Destination): Translation {
  const { name: host, dialect, wrapper } = destination;
  const reason = obstacle(name, server, destination);
  if (reason) return { reason, wrappable: false };
  const notes: string[] = [];
  const [trimmed, unusable] = trim(server.launch, dialect);
  const spelled = spell(trimmed, destination, notes);
  let [launch, lifted] = dialect.isToml ? liftVariables(spelled) : [spelled, {}];
  const { fields, approvals, dropped } = carryFields(server, dialect);
  const beyondLaunch = refs.referencesIn(JSON.stringify([launch.cwd, fields])).map((reference) => reference.name);
  const unfilled = dialect.references ? [] : [...new Set([...variablesOf(launch), ...beyondLaunch])];
  if (unfilled.length > 0) {
    const wrappable = launch.transport === "stdio" && beyondLaunch.length === 0;
    if (!wrappable || !wrapper) {
      const named = unfilled.map((variable) => `\${${variable}}`).join(", ");
      const cause = dialect.isToml
        ? `${host} cannot fill in ${named} there`
        : `${host} expands no variables, so ${named} would stay as written`;
      return { reason: `${cause}, and Belay never writes a value in its place.`, wrappable };
    }
    // Codex passes a server only the variables that it is told to.
    lifted = dialect.isToml ? { env_vars: variablesOf(spelled) } : {};
    launch = wrap(spelled, wrapper);
    notes.push(`Starts through Belay's wrapper, which fills in ${variablesOf(spelled).join(", ")} at launch.`);
  }
  const lost = [...unusable, ...dropped];
  if (lost.length > 0) notes.push(`Left out, as ${host} cannot express it: ${lost.join(", ")}.`);
  if (approvals.length > 0) notes.push(`Left out, as approvals never travel: ${approvals.join(", ")}.`);
  if (dialect.family === "gemini" && name.includes("_")) notes.push(`${host}'s policy rules misread a name with "_".`);
  const entry = { ...withoutEmpty({ ...launchFields(launch, dialect), ...lifted }), ...fields };
  return { entry, notes: [...new Set(notes)], wrapped: unfilled.length > 0 };
}
