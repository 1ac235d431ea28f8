// On Windows a program receives one line of text, and takes it apart itself.

/** As the C runtime does: backslashes are plain text, except before a quote. */
export function splitCommandLine(line: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  let isQuoted = false;
  for (const [piece, slashes = "", quote] of line.matchAll(/(\\*)(")|\\+|\s+|[^\\"\s]+/g)) {
    if (quote) {
      const isEscaped = slashes.length % 2 === 1;
      word = (word ?? "") + slashes.slice(0, slashes.length >> 1) + (isEscaped ? quote : "");
      if (!isEscaped) isQuoted = !isQuoted;
    } else if (isQuoted || piece.trim() !== "") {
      word = (word ?? "") + piece;
    } else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }
  return word === undefined ? words : [...words, word];
}

/** As PowerShell hands arguments to cmd: quotes go around spaces, and those inside are not escaped. */
export const joinCommandLine = (args: readonly string[]): string =>
  args.map((arg) => (/^[^"]*\s|^$/.test(arg) ? `"${arg}"` : arg)).join(" ");

/** What `cmd /c` runs: it drops the first and the last quote, unless they are around a program's path. */
export function afterSlashC(line: string): string {
  const isProgram = /^"[^"&<>()@^|]*\.(?:exe|bat|cmd)"[^"]*$/i.test(line) && /^"(?:[a-z]:|\.{0,2}[\\/])/i.test(line);
  return line.startsWith('"') && !isProgram ? line.slice(1).replace(/"(?=[^"]*$)/, "") : line;
}
