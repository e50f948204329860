import type { Usage } from '../../protocol/replies';
import { tokensSent } from '../../protocol/spending';
import { KNOWN_MODELS, type ModelFacts } from './catalogue';

/** In US dollars; null where the price is not known. */
export function costOf({ price, surcharge }: ModelFacts, usage: Usage): number | null {
  if (!price) return null;
  const { input, output, cacheRead, cacheWrite } = usage;
  const times = surcharge && tokensSent(usage) > surcharge.aboveTokens ? surcharge : undefined;
  const prompt =
    input * price.input + cacheRead * (price.cacheRead ?? price.input) + cacheWrite * (price.cacheWrite ?? price.input);
  return (prompt * (times?.input ?? 1) + output * price.output * (times?.output ?? 1)) / 1_000_000;
}

/** How a model's price stands out, for a lead that chooses whom to call. */
export function priceClassOf(model: string): 'cheap' | 'expensive' | undefined {
  const output = KNOWN_MODELS[model]?.price?.output;
  if (output === undefined) return undefined;
  return (output <= 2.5 && 'cheap') || (output >= 20 && 'expensive') || undefined;
}
