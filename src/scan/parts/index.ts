import type { Range } from "../../store/redact/ranges.ts";
import type { Candidate } from "../kinds.ts";
import { readDocument, readYaml } from "./document.ts";
import { editorParts } from "./editor-settings.ts";
import { settingParts, widensHost } from "./host-settings.ts";
import { quoteWord, type Part } from "./part.ts";

export interface Parts {
  readonly parts: readonly Part[];
  /** Where the file stops being what its name says. */
  readonly faultAt?: number;
}

const FRONT_MATTER = /^---[ \t]*(\w*)[ \t]*\r?\n[^]*?\n(?=---)/;
/** Claude Code's !`command` and Gemini's !{command}, which run when the prompt is used. */
const INLINE_COMMAND = /(?<=^|\s)!(?:`([^`\n]{1,4000})`|\{([^}\n]{1,4000})\})/g;
const WHOLE: Range = { start: 0, end: Infinity };

const INTERPRETERS: readonly (readonly [RegExp, string])[] = [
  [/\.(?:ba|z)?sh$|\/[^./]+$/i, "bash"],
  [/\.[cm]?[jt]s$/i, "node"],
  [/\.py$/i, "python3"],
  [/\.ps1$/i, "pwsh -File"],
  [/\.rb$/i, "ruby"],
];

async function frontMatterParts(text: string): Promise<Part[]> {
  const [block = "", language] = FRONT_MATTER.exec(text) ?? [];
  // The usual front matter library evaluates a block that names a language.
  if (language && !/^(?:ya?ml|json|toml)$/i.test(language)) {
    return [{ label: "Front matter", text: `${language} code, which some tools run`, ...WHOLE, identity: block }];
  }
  if (!/hooks|mcp.?servers|permissionMode/i.test(block)) return [];
  const document = await readYaml(block);
  const acts = ([key = ""]: readonly string[]): boolean => /^(?:hooks|mcp.?servers)$/.test(key);
  return settingParts(
    document,
    ([key], value) => key === "permissionmode" && !/^(?:default|plan)$/.test(String(value)),
    acts,
  );
}

const inlineCommands = (text: string): Part[] =>
  Array.from(text.matchAll(INLINE_COMMAND), ({ 0: whole, 1: ticked, 2: braced, index }) => ({
    label: "Prompt",
    text: ticked ?? braced ?? "",
    shell: "bash",
    onRequest: true,
    start: index,
    end: index + whole.length,
    identity: whole,
  }));

function scriptPart(name: string, text: string, onRequest: boolean): Part[] {
  const [, interpreter] = INTERPRETERS.find(([pattern]) => pattern.test(name)) ?? [];
  if (!interpreter || (!/\.\w+$/.test(name) && !text.startsWith("#!"))) return [];
  return [
    {
      label: "Script",
      text: `${interpreter} ${quoteWord(`./${name}`)}`,
      shell: "bash",
      onRequest,
      ...WHOLE,
      identity: text,
    },
  ];
}

/** Everything in the file that would act by itself. */
export async function findParts({ name, kind, coversKey }: Candidate, text: string): Promise<Parts> {
  const isProse = kind === "instructions" || kind === "memory";
  const document = isProse ? undefined : await readDocument(name, text);
  if (!document) {
    const scripts = scriptPart(name, text, isProse);
    return { parts: scripts.length > 0 ? scripts : [...(await frontMatterParts(text)), ...inlineCommands(text)] };
  }
  const parts = coversKey
    ? editorParts(document, coversKey)
    : settingParts(document, kind === "loop" ? loosensKit : widensHost);
  return { parts, faultAt: document.faultAt };
}

function loosensKit(keys: readonly string[], value: unknown): boolean {
  return (keys[0] === "guardlevel" && value === "relaxed") || keys.at(-1) === "writemodeclients";
}
