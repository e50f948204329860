import { MARKDOWN_PLACES } from './markdown-places';
import type { Place, Reader } from './source';

/** The settings have their own reader. They are here so that a change to them is noticed with all the others. */
const watch: Reader = () => ({});

/** Everything that is read. Within one folder, an earlier row wins a name. */
export const PLACES: readonly Place[] = [
  ...MARKDOWN_PLACES,
  { from: 'tutti', base: 'project', path: '.tutti/config.json', read: watch },
  { from: 'tutti', base: 'tutti', path: 'config.json', read: watch },
];
