import { Effort, type ModelSettings, type Price } from '../../protocol/models';

export interface ModelFacts extends Required<Omit<ModelSettings, 'price'>> {
  /** Missing where it is not known. */
  price?: Price;
  /** Once its prompt is longer than this, a whole request costs so many times as much. */
  surcharge?: { aboveTokens: number; input: number; output: number };
}

const THREE_EFFORTS: Effort[] = ['low', 'medium', 'high'];

const CLAUDE = { contextWindow: 1_000_000, maxOutputTokens: 64_000, efforts: Effort.options, images: true };
const OLDER_CLAUDE = { ...CLAUDE, contextWindow: 200_000, efforts: [] };
const GPT: ModelFacts = {
  contextWindow: 1_050_000,
  maxOutputTokens: 64_000,
  efforts: [...THREE_EFFORTS, 'xhigh'],
  images: true,
  surcharge: { aboveTokens: 272_000, input: 2, output: 1.5 },
};
const GEMINI = { contextWindow: 1_000_000, maxOutputTokens: 64_000, efforts: THREE_EFFORTS, images: true };
const DEEPSEEK: ModelFacts = {
  contextWindow: 1_000_000,
  maxOutputTokens: 64_000,
  efforts: [...THREE_EFFORTS, 'max'],
  images: false,
};
const KIMI = { contextWindow: 262_144, maxOutputTokens: 32_000, efforts: [], images: true };

/** For a model that nothing is known about. Too small a window costs a summary; too large a one, a failed request. */
const MODEST: ModelFacts = { contextWindow: 128_000, maxOutputTokens: 16_000, efforts: [], images: true };

function price(input: number, output: number, cacheRead: number): Price {
  return { input, output, cacheRead };
}

/** Anthropic and OpenAI charge a quarter more for what they write to the cache. */
function priceWithWrites(input: number, output: number, cacheRead: number): Price {
  return { input, output, cacheRead, cacheWrite: input * 1.25 };
}

export const KNOWN_MODELS: Readonly<Record<string, ModelFacts>> = {
  'anthropic/claude-fable-5-2': { ...CLAUDE, price: priceWithWrites(8, 40, 0.2) },
  'anthropic/claude-opus-5-6': { ...CLAUDE, price: priceWithWrites(4, 20, 0.2) },
  'anthropic/claude-sonnet-5-6': { ...CLAUDE, price: priceWithWrites(2, 10, 0.2) },
  'anthropic/claude-haiku-5-5': {
    ...CLAUDE,
    // It is here to be quick.
    efforts: [],
    price: priceWithWrites(0.1, 0.5, 0.01),
    surcharge: { aboveTokens: 100_000, input: 5, output: 5 },
  },
  'anthropic/claude-fable-5-1': { ...CLAUDE, price: priceWithWrites(10, 50, 0.25) },
  'anthropic/claude-opus-5-5': { ...CLAUDE, price: priceWithWrites(4, 20, 0.2) },
  'anthropic/claude-sonnet-5-5': { ...CLAUDE, price: priceWithWrites(2, 10, 0.1) },
  'anthropic/claude-haiku-4-5': { ...OLDER_CLAUDE, price: priceWithWrites(1, 5, 0.1) },
  'openai/gpt-6-astra': { ...GPT, price: priceWithWrites(10, 50, 1) },
  'openai/gpt-6.1-sol': { ...GPT, price: priceWithWrites(2, 10, 0.1) },
  'openai/gpt-6-luna': { ...GPT, price: priceWithWrites(0.1, 0.5, 0.01) },
  'google/gemini-4-argon': { ...GEMINI, price: price(4, 20, 0.2) },
  'google/gemini-3.8-flash': { ...GEMINI, price: price(1.5, 7.5, 0.15) },
  'google/gemini-3.5-flash-lite': { ...GEMINI, price: price(0.3, 2.5, 0.03) },
  'deepseek/deepseek-v4-pro': { ...DEEPSEEK, price: price(1.32, 3.96, 0.044) },
  'deepseek/deepseek-flash': { ...DEEPSEEK, images: true, price: price(0.3, 1.2, 0.006) },
  'moonshot/kimi-k3': { ...KIMI, contextWindow: 1_048_576, price: price(3, 15, 0.3) },
  'moonshot/kimi-k2.7-code': { ...KIMI, price: price(0.95, 4, 0.19) },
};

/** What a model that is not in the table is likely to share with its relatives. Never a price. */
const RELATIVES: [RegExp, ModelFacts][] = [
  // Adaptive thinking came with the 4.6 generation.
  [/^anthropic\/claude-.*(haiku|-4-[0-5]\b)/, OLDER_CLAUDE],
  [/^anthropic\/claude-.*-4-6/, { ...CLAUDE, efforts: THREE_EFFORTS }],
  [/^anthropic\/claude-/, CLAUDE],
  [/^openai\/gpt-(5\.[6-9]|[6-9])/, GPT],
  [/^openai\/(gpt-5|o\d)/, { ...GPT, contextWindow: 200_000, efforts: THREE_EFFORTS }],
  [/^google\/gemini-[3-9]/, GEMINI],
  [/^google\/gemini-/, { ...GEMINI, efforts: [] }],
  [/^deepseek\//, { ...MODEST, maxOutputTokens: 8000, images: false }],
  [/^moonshot\//, KIMI],
  [/^(ollama|lmstudio|llamacpp)\//, { ...MODEST, contextWindow: 32_768 }],
];

export function builtInFacts(model: string): ModelFacts {
  return KNOWN_MODELS[model] ?? RELATIVES.find(([pattern]) => pattern.test(model))?.[1] ?? MODEST;
}
