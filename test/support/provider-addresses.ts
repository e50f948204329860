import { BUILT_IN_PROVIDERS } from '../../src/adapters/providers/built-in';

/** Points every provider, and so every probe, at the test's own server. Nothing may reach a default address. */
export function providerAddresses(url) {
  return Object.fromEntries(Object.values(BUILT_IN_PROVIDERS).map(({ urlEnv }) => [urlEnv, url]));
}
