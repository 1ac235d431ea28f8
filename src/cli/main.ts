#!/usr/bin/env node
import { Command } from "commander";

void new Command("belay").parseAsync();
