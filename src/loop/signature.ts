import { sha256 } from "../store/hash.ts";

/** What differs between two runs that fail alike. Counts and line numbers stay, as they show progress. */
const NOISE = [
  /\b\d{4}-\d\d-\d\d(?:[T _][\d:._]+Z?)?/gi,
  /\b\d\d?:\d\d:\d\d(?:[.,]\d+)?/gi,
  /(?:(?<![\w.,])\d+(?:[.,]\d+)? ?(?:[nµμum]?s|secs?|(?:milli)?seconds?|m|mins?|minutes?|[kmg]i?b)\b ?)+/gi,
  /\b(?:duration|elapsed|time|took|pid|seed|port|node)\w{0,20}[ :="']{1,5}[\d.:]+/gi,
  /\b(?:transform|setup|collect|import|tests|environment|prepare|worker) \d+%/gi,
  /\b0x[\da-f]{6,}/gi,
  /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi,
  /(?:localhost|127\.0\.0\.1):\d+/gi,
  /(?:\/tmp|\/var\/folders|\\Temp)[\\/]\S+/gi,
];

/** Equal for two runs that fail alike, though their timings and the order of their parallel tests differ. */
export function failureSignature(output: string): string {
  const steady = NOISE.reduce((text, noise) => text.replace(noise, ""), output);
  const lines = steady.split("\n").map((line) => line.replace(/[\s(),[\]]+/g, ""));
  return sha256(lines.filter(Boolean).sort().join("\n"));
}
