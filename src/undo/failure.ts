import { errorCode, errorMessage } from "../store/errors.ts";

/** Why something could not be saved. It completes "There is no undo: …". */
export function explainFailure(error: unknown): string {
  const code = errorCode(error);
  if (code === "ENOSPC" || code === "EDQUOT") return "the disk that holds Belay's folder is full";
  const path = error instanceof Error && "path" in error ? String(error.path) : undefined;
  if (path && (code === "EACCES" || code === "EPERM")) return `access to ${path} is denied`;
  return errorMessage(error).replace(/\.$/, "");
}
