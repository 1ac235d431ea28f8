// The program that the extension offers to the editor. It shares the extension's bundle, and starts in the workspace.
import { join } from "node:path";
import { thisProcess } from "../store/caller.ts";
import { serveOnStdio } from "./stdio.ts";

serveOnStdio(thisProcess(), join(__dirname, "hook.js"));
