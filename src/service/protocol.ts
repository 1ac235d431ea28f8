// What the launcher (src/setup/launcher.ts) and the service say to each other.

/** One letter names each pair of pipes. A launcher takes one from the pipe of free lines, and puts it back. */
export const LINES = "abcdefghijklmnopqrstuvwx";
export const FREE_LINES = "free";

/** Each ends in a NUL: host, folder, the output of `export -p` or the id of a process with that environment, and the payload. */
export const REQUEST_FIELDS = 4;

/** A reply is one line: an exit code, stdout and stderr. Or it is one of these words. */
export const WORKING = "working";
export const DECLINED = "declined";

/** After this long without a word the launcher gives the service up. Bash 3.2 counts whole seconds only. */
export const SILENCE_SECONDS = 1;

/** A larger payload is judged in its own process, where the time that it takes holds up no other call. */
export const MOST_PAYLOAD_BYTES = 256 * 1024;

/** The launcher passes this to the hook when no service is there. */
export const START_SERVICE = "start-service";

export const SEPARATOR = "\u001F";

/** As `printf %b` reads it. */
const escape = (text: string): string =>
  text.replaceAll("\\", "\\\\").replaceAll("\n", "\\n").replaceAll("\0", "\\0000").replaceAll(SEPARATOR, "\\0037");

export const replyText = (status: string | number, stdout = "", stderr = ""): string =>
  `${status}${SEPARATOR}${escape(stdout)}${SEPARATOR}${escape(stderr)}\n`;
