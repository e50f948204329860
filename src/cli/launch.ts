#!/usr/bin/env node
import module from 'node:module';

// From Node 22 on, compiled code can be kept between launches. It must be asked for before the program is loaded.
(module as { enableCompileCache?(): unknown }).enableCompileCache?.();
require('./terminal.js');
