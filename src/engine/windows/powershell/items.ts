// Cmdlets that list, delete, move, read and write files.
import { asPath, ENVIRONMENT, folderPart, joinPaths, namePart } from "../../languages/library/files.ts";
import * as disk from "../../languages/model/disk.ts";
import { named } from "../../programs/names.ts";
import { spawn } from "../../languages/model/outside.ts";
import type { Process } from "../../languages/model/process.ts";
import { answer, flatten, known, linesOf, list, NOTHING, text, type Text } from "../../languages/model/values.ts";
import { toText, type Value } from "../../languages/model/values.ts";
import { nameOf } from "../../paths.ts";
import { bundle } from "../../programs/file-io.ts";
import { EMPTY, isKnown, UNKNOWN } from "../../text.ts";
import * as paths from "../paths.ts";
import { type Bound, cmdlet, type Cmdlet, type Cmdlets, linesIn, stringOf } from "./binding.ts";

const FILTERS = "literalpath include exclude filter";
const OTHER_DRIVE = /^(?:\w{2,}|registry:):/i;

/** The paths as they were given, by parameter or through the pipe. */
const given = (bound: Bound, process: Process): Text[] =>
  disk
    .pathsIn(bound.get("path", "literalpath", "filepath") ?? bound.input ?? NOTHING)
    .map((path) => ({ ...disk.expandTilde(process, path), type: path.type }));

const onDisk = (path: Text): boolean => !OTHER_DRIVE.test(path.text);

const resolved = (bound: Bound, process: Process, path: Text): Text[] =>
  bound.values.has("literalpath") || path.type === "Path"
    ? [paths.exactPath(process, path)]
    : paths.expand(process, path);

const matching = (bound: Bound, process: Process): Text[] =>
  filtered(
    bound,
    given(bound, process)
      .filter(onDisk)
      .flatMap((path) => resolved(bound, process, path)),
  );

const isNarrowed = (bound: Bound): boolean => Boolean(bound.get("include", "filter"));

/** Applies -Include, -Filter and -Exclude. A pattern that is not known lets everything pass. */
function filtered(bound: Bound, entries: readonly Text[]): Text[] {
  const test = (option: string, fallback: boolean): ((name: string) => boolean) => {
    const patterns = flatten([bound.get(option) ?? NOTHING]).map((pattern) => toText(pattern).text);
    const tests = patterns.map((pattern) => (isKnown(pattern) ? paths.nameMatcher(pattern) : () => fallback));
    return (name) => (tests.length > 0 ? tests.some((fits) => fits(name)) : fallback);
  };
  const [includes, fits, excludes] = [test("include", true), test("filter", true), test("exclude", false)];
  const wanted = isNarrowed(bound) ? paths.choose(entries, (name) => includes(name) && fits(name)) : entries;
  return wanted.filter((entry) => !excludes(nameOf(entry.text)));
}

/** Git for Windows hides .git, and elsewhere a leading dot does. */
const isHidden = (path: Text): boolean => /\/\.git(?:\/|$)/.test(path.text);

function childrenOf(bound: Bound, process: Process, path: Text): Text[] {
  const depth = Number(known(bound.get("depth")) ?? (bound.has("recurse") || bound.has("s") ? Infinity : 0));
  const spelled = paths.withSlashes(path);
  const pattern = nameOf(spelled.text);
  if (/[*?]/.test(pattern) && depth > 0) {
    const found = paths
      .expand(process, folderPart(spelled))
      .flatMap((folder) => paths.entriesOf(process, folder, depth));
    return paths.isEverything(pattern) ? found : paths.choose(found, paths.nameMatcher(pattern));
  }
  return resolved(bound, process, path).flatMap((match) =>
    /[*?]/.test(pattern) || disk.typeAt(process, match) === "file" ? [match] : paths.entriesOf(process, match, depth),
  );
}

const getChildItem = cmdlet(
  `path filter | ${FILTERS} depth attributes | recurse force file directory name hidden`,
  (bound, { process }) => {
    const roots = (bound.get("path", "literalpath") ?? bound.input) ? given(bound, process) : [text(".")];
    if (roots.some((root) => /^env:/i.test(root.text))) return ENVIRONMENT(process, NOTHING);
    const unwanted =
      bound.has("file") || bound.has("af") ? "folder" : bound.has("directory") || bound.has("ad") ? "file" : "";
    const showsHidden = bound.has("force") || bound.has("hidden") || roots.some(isHidden);
    const entries = roots.filter(onDisk).flatMap((root) => childrenOf(bound, process, root));
    const found = filtered(bound, entries).filter(
      (entry) => (showsHidden || !isHidden(entry)) && (!unwanted || disk.typeAt(process, entry) !== unwanted),
    );
    return list(found.map(bound.has("name") ? namePart : asPath));
  },
);

const removeItem = cmdlet(`path | ${FILTERS} stream | recurse force confirm`, async (bound, { process }) => {
  const extra = disk.pathsIn(...bound.rest).map((path) => disk.expandTilde(process, path));
  const all = [...given(bound, process), ...extra];
  // The spellings of other shells fail on Windows, but reach the real rm elsewhere.
  const recursive =
    ["recurse", "rf", "fr"].some((name) => bound.has(name)) ||
    all.some((path) => /^(?:\/s|--recursive)$/i.test(path.text));
  for (const key of all.filter((path) => /^(?:HK\w+|registry:):/i.test(path.text))) {
    await spawn(process, [text("reg"), text("delete"), key]);
  }
  const targets = all
    .filter((path) => onDisk(path) && !/^\/[sqf]$/i.test(path.text))
    .flatMap((path) => {
      if (recursive && isNarrowed(bound)) return childrenOf(bound, process, path);
      const found = resolved(bound, process, path);
      const spares = recursive && bound.values.has("exclude");
      return spares
        ? found.flatMap((one) =>
            !one.swept && disk.typeAt(process, one) === "folder" ? paths.entriesOf(process, one) : [one],
          )
        : found;
    });
  const chosen = filtered(bound, targets).filter((path) => !path.swept || bound.has("force") || !isHidden(path));
  disk.remove(process, chosen, recursive);
});

/** With input from the pipe, the one positional argument is the other parameter. */
const piped = (bound: Bound, name: string): Value | undefined => bound.get(name) ?? (bound.input && bound.get("path"));
const sources = (bound: Bound, name: string, process: Process): Text[] =>
  matching(
    bound.input && !bound.get(name)
      ? { ...bound, get: (...names) => (names.includes("path") ? undefined : bound.get(...names)) }
      : bound,
    process,
  );

const transfer = (kind: "move" | "copy"): Cmdlet =>
  cmdlet(`path destination | ${FILTERS} | recurse force passthru container`, (bound, { process }) => {
    const target = disk.expandTilde(process, stringOf(piped(bound, "destination") ?? text(".")));
    for (const source of sources(bound, "destination", process)) {
      if (kind === "copy" && !bound.has("recurse") && !bound.has("rf") && disk.typeAt(process, source) === "folder")
        continue;
      disk.transfer(process, kind, source, target, true);
    }
  });

const renameItem = cmdlet("path newname | literalpath | force passthru", (bound, { process }) => {
  for (const source of sources(bound, "newname", process)) {
    const target = joinPaths([folderPart(source), namePart(paths.withSlashes(stringOf(piped(bound, "newname"))))]);
    // It never replaces a file.
    if (disk.typeAt(process, target) === "missing") disk.transfer(process, "move", source, target);
  }
});

const writer = (parameters: string, appends?: boolean, passes?: boolean): Cmdlet =>
  cmdlet(
    `${parameters} | ${FILTERS} encoding inputobject width variable | append force nonewline noclobber`,
    (bound, { process }) => {
      const content = bound.get("value", "inputobject") ?? bound.input;
      const hasPath = bound.get("path", "literalpath", "filepath") !== undefined;
      for (const path of hasPath || bound.get("value") ? matching(bound, process) : []) {
        const mode = (appends ?? bound.has("append")) ? "append" : "replace";
        if (!bound.has("noclobber")) disk.write(process, path, linesIn(content), mode);
      }
      process.close();
      return passes ? content : undefined;
    },
  );

const newItem = cmdlet("path | itemtype type name value target | force", (bound, { process }) => {
  const type = bound.text("itemtype", "type")?.text.toLowerCase() ?? "file";
  const folders = bound.get("path") ? given(bound, process) : [text(".")];
  const made = folders.filter(onDisk).map((folder) => joinPaths([folder, bound.get("name") ?? NOTHING]));
  const value = bound.text("value", "target") ?? (bound.input && linesIn(bound.input)) ?? EMPTY;
  for (const path of made) {
    if (type.startsWith("d")) disk.makeFolder(process, path);
    else if (!type.startsWith("f"))
      process.emit({ kind: "link", path: disk.locate(process, path), target: disk.locate(process, value) });
    else if (bound.has("force") || disk.typeAt(process, path) === "missing") disk.write(process, path, value);
  }
  process.close();
  return list(made.map((path) => asPath(paths.exactPath(process, path))));
});

const getContent = cmdlet(
  `path | ${FILTERS} totalcount head first tail last encoding delimiter readcount | raw force`,
  (bound, { process }) => {
    const contents = matching(bound, process).map((path) => disk.read(process, path));
    return list(bound.has("raw") ? contents : contents.flatMap(linesOf));
  },
);

const selectString = cmdlet(
  `pattern path | ${FILTERS} context encoding | quiet list simplematch`,
  (bound, { process }) => {
    const readsFiles =
      bound.get("path", "literalpath") ??
      flatten([bound.input ?? NOTHING]).some((item) => toText(item).type === "Path");
    const inputs = readsFiles
      ? matching(bound, process)
          .filter((path) => isKnown(path.text))
          .map((path) => disk.read(process, path))
      : [linesIn(bound.input)];
    return text(UNKNOWN, ...(bound.has("quiet") ? [] : inputs));
  },
);

export const ITEMS: Cmdlets = {
  "get-childitem": getChildItem,
  "remove-item": removeItem,
  "move-item": transfer("move"),
  "copy-item": transfer("copy"),
  "rename-item": renameItem,
  "new-item": newItem,
  "set-content": writer("path value", false),
  "add-content": writer("path value", true),
  "tee-object": writer("filepath", undefined, true),
  "select-string": selectString,
  ...named("out-file export-csv export-clixml", writer("filepath path")),
  ...named("get-content import-csv", getContent),
  ...named(
    "get-item resolve-path convert-path",
    cmdlet(`path | ${FILTERS} | force`, (bound, { process }) => list(matching(bound, process).map(asPath))),
  ),
  "remove-itemproperty": cmdlet("path name | literalpath", async (bound, { process }) => {
    await spawn(process, [text("reg"), text("delete"), ...given(bound, process)]);
  }),
  "compress-archive": cmdlet("path destinationpath | literalpath | force update", (bound, { process }) => {
    const packed = sources(bound, "destinationpath", process).map((path) => path.text);
    disk.write(process, stringOf(piped(bound, "destinationpath")), bundle(packed, process.step));
    process.close();
  }),
  "clear-content": cmdlet(`path | ${FILTERS} | force`, (bound, { process }) => {
    for (const path of matching(bound, process)) disk.write(process, path, EMPTY);
    process.close();
  }),
  mkdir: cmdlet("path | name | force", (bound, call) =>
    newItem.run({ ...bound, text: (name) => (name === "itemtype" ? text("directory") : undefined) }, call),
  ),
  "test-path": cmdlet(`path | ${FILTERS} pathtype`, (bound, { process }) => {
    const [path, ...others] = matching(bound, process);
    return answer(path && others.length === 0 && !bound.get("pathtype") ? disk.isA(process, path) : undefined);
  }),
};
