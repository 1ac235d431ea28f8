/** Ctrl+C aborts the signal in place of ending the process, so that the work can clean up. */
export async function untilInterrupted<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  process.on("SIGINT", abort).on("SIGTERM", abort);
  return work(stop.signal).finally(() => process.off("SIGINT", abort).off("SIGTERM", abort));
}
