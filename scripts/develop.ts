// Before F5: a build with source maps, and a copy of the sample for the development host to open.
import fs from 'node:fs';
import { build, inCheckout } from './checkout';
import { copySample } from './tour/copy-sample';

const playground = inCheckout('build', 'playground');

build('--development');
if (!fs.existsSync(playground)) copySample(playground);
