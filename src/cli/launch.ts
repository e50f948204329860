#!/usr/bin/env node
// What the shell starts. It loads the terminal host with the code that was compiled last time.
import path from 'node:path';
import v8 from 'node:v8';
import { CodeCache } from '../adapters/node/code-cache';
import { homeFolder } from '../adapters/node/home-folder';
import { installedRipgrep } from './installed-ripgrep';
import type * as Terminal from './main';

// To optimise the shell's grammar takes V8 seconds and 50 MB, and holds up the exit. This comes before any loading,
// since V8 refuses code that was compiled under other switches.
v8.setFlagsFromString('--liftoff-only');

const cache = new CodeCache(__dirname, path.join(homeFolder(process.env.TUTTI_HOME), 'compiled'), require);
const terminal = cache.require('./terminal.js') as typeof Terminal;
// Any other command than a chat leaves most of the code uncompiled.
void terminal.start({ ripgrep: installedRipgrep, afterChat: () => cache.keep() });
