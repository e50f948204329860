import type { Usage } from '../../protocol/replies';
import type { ModelRequest, Provider } from '../ports';
import { Problem } from '../problem';

interface KnownModel {
  id: string;
  summary: string;
  /** US dollars for a million tokens. */
  price: { input: number; output: number; cacheRead: number };
  /** The whole request costs `times` as much once its prompt is longer than this. */
  surcharge?: { aboveTokens: number; times: number };
}

const CACHE_WRITE_FACTOR = 1.25;

export const KNOWN_MODELS: readonly KnownModel[] = [
  { id: 'claude-opus-5-6', summary: 'Strong; the default lead', price: { input: 4, output: 20, cacheRead: 0.2 } },
  { id: 'claude-sonnet-5-6', summary: 'Balanced; the default coder', price: { input: 2, output: 10, cacheRead: 0.2 } },
  { id: 'claude-fable-5-2', summary: 'Strongest and dearest', price: { input: 8, output: 40, cacheRead: 0.2 } },
  {
    id: 'claude-haiku-5-5',
    summary: 'Fast and cheap; the default researcher',
    price: { input: 0.1, output: 0.5, cacheRead: 0.01 },
    surcharge: { aboveTokens: 100_000, times: 5 },
  },
];

/** How a model's price stands out, for a lead that chooses whom to call. */
export function priceClassOf(name: string): 'cheap' | 'expensive' | undefined {
  const output = KNOWN_MODELS.find(({ id }) => name.endsWith(`/${id}`))?.price.output;
  if (output === undefined) return undefined;
  return (output <= 2 && 'cheap') || (output >= 20 && 'expensive') || undefined;
}

/** Null where the price is not known. */
export function costOf(id: string, { input, output, cacheRead, cacheWrite }: Usage): number | null {
  const model = KNOWN_MODELS.find((known) => known.id === id);
  if (!model) return null;
  const { price, surcharge } = model;
  const times = surcharge && input + cacheRead + cacheWrite > surcharge.aboveTokens ? surcharge.times : 1;
  const prompt = (input + cacheWrite * CACHE_WRITE_FACTOR) * price.input + cacheRead * price.cacheRead;
  return ((prompt + output * price.output) * times) / 1_000_000;
}

interface ResolvedModel {
  provider: Provider;
  id: string;
  facts: Pick<ModelRequest, 'maxOutputTokens' | 'thinking'>;
}

export function resolveModel(name: string, providers: Readonly<Record<string, Provider>>): ResolvedModel {
  const [providerName = '', ...rest] = name.split('/');
  const id = rest.join('/');
  const provider = Object.hasOwn(providers, providerName) ? providers[providerName] : undefined;
  if (!provider || !id) {
    const known = Object.keys(providers).join(', ');
    throw new Problem(
      `"${name}" is not a model that Tutti can reach. Write provider/id, with one of: ${known}.`,
      'selectModel',
    );
  }
  // Adaptive thinking came with the 4.6 generation, and the small models are here to be quick.
  return { provider, id, facts: { maxOutputTokens: 64_000, thinking: !/haiku|-4-5/.test(id) } };
}
