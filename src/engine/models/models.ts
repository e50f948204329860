import { idOf, providerOf } from '../../protocol/models';
import type { Ports, Provider } from '../ports';
import { Problem } from '../problem';
import { builtInFacts, type ModelFacts } from './catalogue';

/** The models that a host can reach, and what is known of them. */
export class Models {
  constructor(private readonly ports: Pick<Ports, 'providers' | 'settings'>) {}

  /** The user's settings over the built-in table. */
  facts(model: string): ModelFacts {
    const own = this.ports.settings().models[model];
    const facts = { ...builtInFacts(model), ...own, ...(own?.price && { surcharge: undefined }) };
    // A reply must leave most of the window to its request.
    const room = Math.floor(facts.contextWindow / 4);
    return { ...facts, maxOutputTokens: own?.maxOutputTokens ?? Math.min(facts.maxOutputTokens, room) };
  }

  provider(model: string): Provider {
    const { providers } = this.ports;
    const provider = Object.hasOwn(providers, providerOf(model)) ? providers[providerOf(model)] : undefined;
    if (provider && idOf(model)) return provider;
    const known = Object.keys(providers).join(', ');
    throw new Problem(
      `"${model}" is not a model that Tutti can reach. Write provider/id, with one of: ${known}.`,
      'selectModel',
    );
  }
}
