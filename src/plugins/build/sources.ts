// Reads what a build is made from. Nothing outside the repository is opened.
import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { liesWithin } from "../../scan/place-findings.ts";
import { realPath } from "../../store/real-path.ts";
import { isSecretFile } from "../../store/redact/secret-files.ts";
import { plain } from "../endings.ts";
import { TOOLKIT, type Site } from "../places.ts";
import { decode, isLitter, readTree, textOf, treeFile, type Tree, type TreeFile } from "../tree.ts";

/** Memory, installed plugins and whatever else lies in the toolkit stay out. */
const SOURCE =
  /^(?:(?:skills|agents?|rules|workflows|hooks|scripts)(?:\/|$)|(?:VERSION|(?:plugin|hooks|mcp_config)\.json)$)/;
const MADE_BY_TOOLS = /(?:^|\/)(?:node_modules|__pycache__|Thumbs\.db)(?:\/|$)/;
/** Git checks these out with either line ending, and neither changes what they mean. */
const PLAIN_TEXT = /\.(?:mdc?|txt|jsonc?|toml|ya?ml|[cm]?[jt]sx?|py|sh|css|html)$/i;

export const isSource = (path: string): boolean => SOURCE.test(path) && !isLitter(path) && !MADE_BY_TOOLS.test(path);

export function withPlainEndings(path: string, file: TreeFile): TreeFile {
  const text = PLAIN_TEXT.test(path) && (file.data.includes("\r\n") || file.data[0] === 0xef) && textOf(file.data);
  return text ? treeFile(plain(text), file.executable) : file;
}

export async function readSources({ root, progress }: Site): Promise<Tree> {
  const folder = join(root, TOOLKIT);
  function checkLink(path: string): void {
    const [link, name] = [join(folder, path), `${TOOLKIT}/${path}`];
    const real = realPath(link);
    if (!liesWithin(real, root)) throw new Error(`${name} is a link that leads out of the repository.`);
    if (!existsSync(real)) throw new Error(`${name} is a link that leads nowhere.`);
    if (isLitter(relative(root, real).replaceAll("\\", "/")) || isSecretFile(real)) {
      throw new Error(`${name} is a link to a file that may hold credentials.`);
    }
    if (liesWithin(realPath(dirname(link)), real)) throw new Error(`${name} is a link that leads in a circle.`);
  }
  if (!existsSync(folder)) throw new Error(`${root} has no ${TOOLKIT} folder to build from.`);
  checkLink("");
  const tree = await readTree(folder, { skip: (path) => !isSource(path), checkLink, progress });
  return new Map([...tree].map(([path, file]) => [path, withPlainEndings(path, file)]));
}

export function versionOf(toolkit: Tree): string | undefined {
  const file = toolkit.get("VERSION");
  const version = file && decode(file.data).trim();
  return version && /^\w[\w.+-]{0,63}$/.test(version) ? version : undefined;
}
