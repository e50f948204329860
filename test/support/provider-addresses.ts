import { BUILT_IN_PROVIDERS } from '../../src/adapters/providers/built-in';

const VERSIONS = { gemini: '/v1beta', ollama: '' };

/** Where the scripted server at this address plays a provider. It takes any other name for a chat-completions server. */
export function addressOf(url, provider) {
  return provider === 'anthropic' ? url : `${url}/${provider}${VERSIONS[BUILT_IN_PROVIDERS[provider]?.api] ?? '/v1'}`;
}

/** Points every provider, and so every probe, at the test's own server. Nothing may reach a default address. */
export function providerAddresses(url) {
  return Object.fromEntries(
    Object.entries(BUILT_IN_PROVIDERS).map(([name, { urlEnv }]) => [urlEnv, addressOf(url, name)]),
  );
}

export function providerKeys(key, ...providers) {
  return Object.fromEntries(
    providers.flatMap((name) => BUILT_IN_PROVIDERS[name]?.keyEnvs.slice(0, 1) ?? []).map((name) => [name, key]),
  );
}
