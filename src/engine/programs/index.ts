import { dataPrograms } from "../data/index.ts";
import { gitPrograms } from "../git/program.ts";
import type { Program, Programs } from "../step.ts";
import { taskPrograms } from "../tasks/index.ts";
import { languagePrograms } from "../languages/index.ts";
import { windowsPrograms } from "../windows/index.ts";
import { archivePrograms } from "./archives.ts";
import { containerPrograms } from "./containers.ts";
import { filterPrograms } from "./filters.ts";
import { find } from "./find.ts";
import { grepPrograms } from "./grep.ts";
import { listPrograms } from "./lists.ts";
import { networkPrograms } from "./network.ts";
import { outputPrograms } from "./output.ts";
import { patch } from "./patch.ts";
import { remotePrograms } from "./remote.ts";
import { removePrograms } from "./remove.ts";
import { rsync } from "./rsync.ts";
import { scaffoldPrograms } from "./scaffolds.ts";
import { shellPrograms } from "./scripts.ts";
import { streamEditors } from "./stream-editors.ts";
import { transferPrograms } from "./transfer.ts";
import { wrapperPrograms } from "./wrappers.ts";

const TABLES: readonly Programs[] = [
  { find, gfind: find, patch, rsync },
  archivePrograms,
  containerPrograms,
  dataPrograms,
  filterPrograms,
  gitPrograms,
  grepPrograms,
  languagePrograms,
  listPrograms,
  networkPrograms,
  outputPrograms,
  remotePrograms,
  removePrograms,
  scaffoldPrograms,
  shellPrograms,
  streamEditors,
  taskPrograms,
  transferPrograms,
  windowsPrograms,
  wrapperPrograms,
];

const PROGRAMS = new Map(TABLES.flatMap((table) => Object.entries(table)));

export const findProgram = (name: string): Program | undefined => PROGRAMS.get(name);
