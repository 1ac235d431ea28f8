// The one marked block that Belay keeps in an instruction file.

/** A file that already has MaaawKit's block keeps those markers, so that it does not end up with two. */
const OWNERS = ["belay", "maaaw-kit"];

const marker = (owner: string, edge: "start" | "end"): string => `<!-- ${owner}:${edge} -->`;

/** No text within the block may open a comment: it could pass for a marker, or hide from whoever reads the page. */
export const defuse = (text: string): string => text.replaceAll("<!--", "&lt;!--");

interface Found {
  readonly owner: string;
  readonly start: number;
  readonly end: number;
}

/** Markers count on a line of their own, outside fenced code. Throws unless they make exactly one pair. */
export function findBlock(text: string): Found | undefined {
  const marks: { line: string; index: number }[] = [];
  let fence: string | undefined;
  for (const { 1: line = "", index } of text.matchAll(
    /(?<=^[\uFEFF \t]{0,4})(<!-- [\w-]+:(?:start|end) -->(?=[ \t]*$)|`{3,}|~{3,})/gm,
  )) {
    const isInBlock = marks.at(-1)?.line.endsWith(":start -->");
    if (line.startsWith("<")) {
      if (!fence && OWNERS.some((owner) => line.startsWith(`<!-- ${owner}:`))) marks.push({ line, index });
    } else if (!isInBlock) fence = fence ? (line.startsWith(fence) ? undefined : fence) : line;
  }
  for (const owner of OWNERS) {
    const [start, end, ...more] = marks.filter(({ line }) => line.startsWith(`<!-- ${owner}:`));
    if (!start) continue;
    if (start.line !== marker(owner, "start") || end?.line !== marker(owner, "end") || more.length > 0) {
      throw new Error(`its "${owner}" markers are not one start and one end. Mend or remove them.`);
    }
    return { owner, start: start.index, end: end.index + end.line.length };
  }
  if (fence) throw new Error("it ends inside a block of code. Close that first.");
  return undefined;
}

/** Everything outside the block stays as it is, byte for byte. */
export function withBlock(text: string, body: string): string {
  const found = findBlock(text);
  const owner = found?.owner ?? "belay";
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const block = [marker(owner, "start"), body, marker(owner, "end")].join("\n").replace(/\r*\n/g, eol);
  if (found) return text.slice(0, found.start) + block + text.slice(found.end);
  const gap = text.trim() === "" && !text.includes(" ") ? "" : text.endsWith("\n") ? eol : eol + eol;
  return text + gap + block + eol;
}
