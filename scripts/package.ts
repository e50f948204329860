import { build } from './checkout';
import { packVsix } from './vsix';

build();
await packVsix('.');
