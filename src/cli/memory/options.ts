import { Option } from "commander";

export const collect = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

export const conversationOption = (): Option =>
  new Option("--conversation <id>", 'the conversation whose notes are meant, in the "session" mode');

export interface Reporting {
  readonly json?: boolean;
}

export interface Answering extends Reporting {
  readonly yes?: boolean;
}
