import type { Provider } from '../../engine/ports/models';
import type { ProviderSettings } from '../../protocol/models';
import type { Settings } from '../../protocol/settings';
import { AnthropicProvider } from './anthropic';
import { BUILT_IN_PROVIDERS, type ProviderKind } from './built-in';
import { ChatCompletionsProvider } from './chat-completions';
import type { Endpoint, Surroundings } from './endpoint';
import { GeminiProvider } from './gemini';
import { OllamaProvider } from './ollama';
import { OpenAiProvider } from './openai';

const ADAPTERS = {
  messages: AnthropicProvider,
  responses: OpenAiProvider,
  gemini: GeminiProvider,
  chat: ChatCompletionsProvider,
  ollama: OllamaProvider,
};

export function endpointOf(name: string, own: ProviderSettings, surroundings: Surroundings): Endpoint {
  const custom: ProviderKind = { label: name, api: 'chat', baseUrl: 'https://host/v1', keyEnvs: [] };
  const kind = (Object.hasOwn(BUILT_IN_PROVIDERS, name) && BUILT_IN_PROVIDERS[name]) || custom;
  return new ADAPTERS[kind.api](name, kind, own, surroundings);
}

/** The built-in providers, the user's own and the host's, made again whenever the settings have changed. */
export function providersOf(
  settings: () => Settings,
  surroundings: Surroundings,
  ofHost: Record<string, Provider> = {},
): () => ReadonlyMap<string, Provider> {
  const made = new WeakMap<Settings, Map<string, Provider>>();
  return () => {
    const present = settings();
    let providers = made.get(present);
    if (!providers) {
      const own = new Map(Object.entries(present.providers));
      const custom = [...own].flatMap(([name, { baseUrl }]) => (baseUrl ? name : []));
      const endpoints = [...new Set([...Object.keys(BUILT_IN_PROVIDERS), ...custom])].map(
        (name) => [name, endpointOf(name, own.get(name) ?? {}, surroundings)] as const,
      );
      providers = new Map([...endpoints, ...Object.entries(ofHost)]);
      made.set(present, providers);
    }
    return providers;
  };
}
