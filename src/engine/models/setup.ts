// Connecting a provider, as both hosts do it.

import { count } from '../../protocol/count';
import { idOf, type ProviderOffer, providerOf } from '../../protocol/models';
import type { Ports } from '../ports';
import type { ModelListing, Provider } from '../ports/models';
import { ModelProblem, Problem } from '../problem';
import { builtInFacts } from './catalogue';
import { CHEAP } from './chains';
import { Patience } from './patience';

const PROBE_MS = 2000;
const LISTING_MS = 20_000;
/** The least that OpenAI takes. */
const TEST_TOKENS = 16;

const dollarsOf = (amount: number): string => `$${Number.isInteger(amount * 10) ? amount.toFixed(2) : amount}`;

/** What is there without being connected: the editor's models, keys in the environment, a running Ollama. */
export async function findOffers(ports: Pick<Ports, 'providers' | 'settings'>): Promise<ProviderOffer[]> {
  const unconnected = [...ports.providers()].filter(([name]) => !Object.hasOwn(ports.settings().providers, name));
  const offers = unconnected.map(async ([name, provider]) => {
    const { label, keyInEnvironment } = provider;
    if (keyInEnvironment) return [{ name, label, found: `${keyInEnvironment} is set` }];
    const models = provider.isAtHand ? await provider.models(AbortSignal.timeout(PROBE_MS)).catch(() => []) : [];
    return models.length ? [{ name, label, found: `${count(models.length, 'model')}, no key needed` }] : [];
  });
  return (await Promise.all(offers)).flat();
}

export async function listModels(provider: Provider, signal?: AbortSignal): Promise<ModelListing[]> {
  const late = AbortSignal.timeout(LISTING_MS);
  try {
    return await provider.models(signal ? AbortSignal.any([signal, late]) : late);
  } catch (error) {
    if (!late.aborted) throw error;
    throw new ModelProblem('silent', `${provider.label} did not list its models within ${LISTING_MS / 1000} s.`);
  }
}

/** The cheapest of a provider's models in the built-in chains. Any other provider needs a model chosen for it. */
export function builtInModelOf(name: string): string | undefined {
  const link = CHEAP.find(({ model }) => providerOf(model) === name);
  return link && idOf(link.model);
}

/** The models to choose from for a provider that has none in the chains. */
export async function modelsToChoose(provider: Provider, signal?: AbortSignal): Promise<ModelListing[]> {
  const models = await listModels(provider, signal);
  if (!models.length) throw new Problem(`${provider.label} has no model that can call tools. Add one, and try again.`);
  return models;
}

/** Sends a few tokens, which finds out a bad address, certificate, key, model or balance. Throws with the cause. */
export async function testConnection(name: string, provider: Provider, id: string, signal: AbortSignal): Promise<void> {
  const model = `${name}/${id}`;
  const watched = { provider: name, model, isLocal: provider.isLocal(id), own: undefined, onSlow: () => {} };
  const patience = new Patience(watched, signal);
  try {
    // With the window that it will work in, or Ollama would load the model twice.
    const said = await provider.describe?.(id, patience.signal).catch(() => undefined);
    const request = {
      model: id,
      system: 'This is a connection test.',
      tools: [],
      messages: [{ role: 'user' as const, parts: [{ type: 'text' as const, text: 'Say OK.' }] }],
      contextWindow: said?.contextWindow ?? builtInFacts(model).contextWindow,
      maxOutputTokens: TEST_TOKENS,
      images: false,
      blob: () => Buffer.alloc(0),
    };
    await provider.stream(request, () => patience.heard(), patience.signal);
  } finally {
    patience.end();
  }
}

/** Such as "1,000,000 tokens, $4 in and $20 out a million". */
export function describeModel({ contextWindow, price }: Omit<ModelListing, 'id'>): string {
  const cost =
    price &&
    (price.input || price.output
      ? `${dollarsOf(price.input)} in and ${dollarsOf(price.output)} out a million`
      : 'free');
  return [contextWindow && count(contextWindow, 'token'), cost ?? 'price unknown'].filter(Boolean).join(', ');
}
