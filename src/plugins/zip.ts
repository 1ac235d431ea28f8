import { buffer } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import { fromBufferPromise, getFileNameLowLevel, type Entry } from "yauzl";
import { ZipFile } from "yazl";
import { openAdmission, quoted } from "./limits.ts";
import { each, type Progress } from "./progress.ts";
import { isLitter, sortedEntries, treeFile, type Tree, type TreeFile } from "./tree.ts";

const TYPE = { mask: 0o170000, file: 0o100000, folder: 0o040000, link: 0o120000 };

const modeOf = (entry: Entry): number => entry.externalFileAttributes >>> 16;

/** Every entry is checked before any is unpacked, and none may unpack to more than it declares. */
export async function readZip(bytes: Buffer, progress?: Progress): Promise<Tree> {
  const zip = await fromBufferPromise(bytes, { decodeStrings: false });
  const admit = openAdmission();
  const files: [string, Entry][] = [];
  for await (const entry of zip.eachEntry()) {
    // Windows PowerShell writes backslashes, which this turns into slashes.
    const given = getFileNameLowLevel(entry.generalPurposeBitFlag, entry.fileNameRaw, entry.extraFields, false);
    if (given === "./") continue;
    const name = given.replace(/^\.\/|(?<=.)\/$/g, "");
    const type = modeOf(entry) & TYPE.mask;
    admit(name, given.endsWith("/") ? undefined : entry.uncompressedSize);
    if (type === TYPE.link) throw new Error(`${quoted(name)} is a link.`);
    if (![0, TYPE.file, TYPE.folder].includes(type)) throw new Error(`${quoted(name)} is not a regular file.`);
    if (entry.isEncrypted()) throw new Error(`${quoted(name)} is encrypted.`);
    if (!given.endsWith("/") && !isLitter(name)) files.push([name, entry]);
  }
  const tree = new Map<string, TreeFile>();
  await each("Unpacking", files, progress, async ([name, entry]) => {
    const data = await buffer(await zip.openReadStreamPromise(entry));
    if (crc32(data) !== entry.crc32) throw new Error(`${quoted(name)} is damaged.`);
    tree.set(name, treeFile(data, (modeOf(entry) & 0o100) !== 0));
  });
  return tree;
}

/** The same bytes on every machine: a zip's times are local, and versions of zlib compress differently. */
export function writeZip(tree: Tree): Promise<Buffer> {
  const zip = new ZipFile();
  const fixed = { mtime: new Date(2000, 0, 1, 12), forceDosTimestamp: true, compress: false };
  for (const [path, { data, executable }] of sortedEntries(tree)) {
    zip.addBuffer(data, path, { ...fixed, mode: TYPE.file | (executable ? 0o755 : 0o644) });
  }
  zip.end();
  return buffer(zip.outputStream);
}
