#!/usr/bin/env node
import { tryEnableCompileCache } from './compile-cache.js';
import { loadWithStartupFlags } from './v8-flags.js';

const { runProgram } = await loadWithStartupFlags(() => import('./program.js'), tryEnableCompileCache());
await runProgram();
