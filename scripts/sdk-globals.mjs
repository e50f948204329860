// What Anthropic's SDK is given in place of some globals. To name any of Node's own would load the whole of its
// `fetch`, which Tutti does not use: a sixth of a launch.
export { default as Headers } from 'minipass-fetch/lib/headers.js';

/** The SDK asks whether a body is a form. Tutti sends only JSON. */
export class FormData {}

export const performance = { now: Date.now };
