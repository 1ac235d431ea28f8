// The editor runs this without its API, at its first start after the extension was uninstalled.
import { dirname } from "node:path";
import { releaseOwner } from "../setup/index.ts";
import { thisProcess } from "../store/caller.ts";
import { editorAsOwner } from "./owner.ts";

void releaseOwner(thisProcess(), editorAsOwner(dirname(__dirname)).id);
