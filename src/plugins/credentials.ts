// Goes by the text alone: neither the environment nor a `.env` file is read.
import { looksReal } from "../scan/text/inspect.ts";
import { findAssignedSecrets } from "../store/redact/assignments.ts";
import { findEveryValue, isSecretFile } from "../store/redact/secret-files.ts";
import { findShapedSecrets } from "../store/redact/shapes.ts";
import { each, type Progress } from "./progress.ts";
import { decode, type Tree } from "./tree.ts";

const SETTINGS = /\.(?:jsonc?|toml|ya?ml|ini|conf|properties)$/i;
/** Skills teach with short made-up passwords, so outside settings an assigned value counts from this length. */
const KEY_LENGTH = 20;
const MADE_UP = /passw|secret|test|sample|fake|1234/i;
const BATCH_LENGTH = 2 ** 16;

/** The offset of the first one. */
function findCredential(path: string, text: string): number | undefined {
  const shortest = SETTINGS.test(path) || isSecretFile(path) ? 0 : KEY_LENGTH;
  const assigned = [...findAssignedSecrets(text), ...(isSecretFile(path) ? findEveryValue(text) : [])];
  return [...findShapedSecrets(text), ...assigned.filter(({ start, end }) => end - start >= shortest)].find(
    ({ start, end }) => {
      const value = text.slice(start, end);
      return looksReal(value) && (value.length >= KEY_LENGTH || !MADE_UP.test(value));
    },
  )?.start;
}

/** One sentence for each file that holds a real credential. It never quotes the value. */
export async function findCredentials(tree: Tree, progress?: Progress): Promise<string[]> {
  const found: string[] = [];
  let batch: { path: string; text: string }[] = [];
  let length = 0;
  // Starting a search costs more than a small file does, and nearly every batch is clean.
  function flush(): void {
    const isClean = findCredential("batch.json", batch.map(({ text }) => text).join("\n\n")) === undefined;
    for (const { path, text } of batch) {
      const at = isClean && !isSecretFile(path) ? undefined : findCredential(path, text);
      if (at !== undefined) found.push(`${path}:${text.slice(0, at).split("\n").length} holds a credential.`);
    }
    [batch, length] = [[], 0];
  }
  await each("Looking for credentials", [...tree], progress, ([path, { data }]) => {
    batch.push({ path, text: decode(data) });
    if ((length += data.length) > BATCH_LENGTH) flush();
  });
  flush();
  return found;
}
