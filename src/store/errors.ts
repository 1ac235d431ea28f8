export const errorCode = (error: unknown): string | undefined =>
  error instanceof Error && "code" in error ? String(error.code) : undefined;

export const errorMessage = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The result of a file operation, or undefined when its path does not exist. Any other failure is thrown. */
export function unlessMissing<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}
