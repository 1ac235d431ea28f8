/** One command a line, exactly as typed. `⏎` stands for a line break and `´` for a backquote. */
export const lines = ({ raw }) =>
  raw[0]
    .split("\n")
    .map((line) => line.trim().replaceAll("⏎", "\n").replaceAll("´", "`").replaceAll("$\\{", "${"))
    .filter(Boolean);

/** Each snippet as the standard input of an interpreter. */
export const fedTo = (program, snippets) => snippets.map((code) => `${program} <<'END'\n${code}\nEND`);
