import { idOf, type ModelChoice, providerOf, type RoutingStep } from '../../protocol/models';
import type { Settings } from '../../protocol/settings';
import { categoryNamed } from '../roles/categories';
import type { Role } from '../roles/roles';
import { builtInChain } from './chains';

/** The model that an agent runs on, and where it goes when that one fails. */
export interface Route extends ModelChoice {
  step: RoutingStep;
  /** The step in words, for the user. */
  chosenBy: string;
  fallbacks: ModelChoice[];
}

export interface Occasion {
  /** The model of the chat's lead, which is the default for its team. */
  chatModel?: string;
  /** A task's category, in place of the role's own. */
  category?: string;
  /** The model whose work is to be reviewed. */
  author?: string;
}

export interface Reach {
  isConnected(provider: string): boolean;
  /** It has its key, and whatever else it needs. */
  isReady(provider: string): boolean;
  isLocal(model: string): boolean;
  /** For a million tokens of output, where that is known. */
  priceOf(model: string): number | undefined;
}

/** As a multiple of the price of the model that failed. It leaves room for the like model of another provider. */
const DEAREST_FALLBACK = 1.5;
const CHEAP_ENOUGH = 5;

const FAMILY = /claude|gpt|gemini|deepseek|kimi|qwen|llama|mistral|glm|grok/i;

function familyOf(model: string): string {
  return FAMILY.exec(idOf(model))?.[0].toLowerCase() ?? model;
}

/** The user's choice for the role, its category's model, the role's chain, the default: the first that may be used. */
export function routeOf(role: Role, occasion: Occasion, settings: Settings, reach: Reach): Route | undefined {
  const { chatModel, author } = occasion;
  const category = categoryNamed(occasion.category ?? role.category, settings);
  const keepsOwnChain = !occasion.category && !settings.roles[role.name]?.category;
  const builtIn = builtInChain(category.name, keepsOwnChain ? role.name : undefined);
  // `models` has every model that the user's own settings name. A repository's choice needs a connected provider.
  const isAllowed = (model: string): boolean => model in settings.models || reach.isConnected(providerOf(model));
  const isReady = ({ model }: ModelChoice): boolean => reach.isReady(providerOf(model));

  const listed = role.fallback?.map((link) => (typeof link === 'string' ? { model: link } : link));
  // A chat on a local model stays on the user's machines, unless they listed another way.
  const staysLocal = chatModel !== undefined && reach.isLocal(chatModel);
  const chain: ModelChoice[] = (
    listed?.filter(({ model }) => isAllowed(model)) ??
    builtIn.filter(({ model }) => !staysLocal && reach.isConnected(providerOf(model)))
  ).filter(isReady);
  const outsider =
    role.name === 'critic' && author ? chain.find(({ model }) => familyOf(model) !== familyOf(author)) : undefined;
  const ofProvider = Object.entries(settings.providers).flatMap(([name, { model }]) =>
    model && reach.isReady(name) ? `${name}/${model}` : [],
  );

  const steps: [RoutingStep, string | undefined, string][] = [
    ['choice', occasion.category ? undefined : role.model, 'the choice for this role'],
    ['category', category.model, `the model of the category ${category.name}`],
    ['chain', outsider?.model, "its chain, in another family than the author's"],
    ['chain', chain[0]?.model, 'its chain'],
    ['default', chatModel ?? ofProvider[0], 'the default'],
  ];
  const index = steps.findIndex(([, model]) => model && isAllowed(model));
  const [step, model, words] = steps[index] ?? [];
  if (!step || !model) return undefined;

  const passedOver = steps.slice(0, index).flatMap(([, other]) => other ?? []);
  const withEffort = (link: ModelChoice): ModelChoice => ({
    model: link.model,
    effort: role.effort ?? category.effort ?? link.effort ?? builtIn[0]?.effort,
  });
  // Who picked a cheap model has not agreed to pay for the best, so the built-in chain leads to no much dearer one.
  const dearest = Math.max(CHEAP_ENOUGH, DEAREST_FALLBACK * (reach.priceOf(model) ?? Infinity));
  const mayFollow = (link: ModelChoice): boolean =>
    listed !== undefined || (!reach.isLocal(model) && (reach.priceOf(link.model) ?? 0) <= dearest);
  return {
    ...withEffort(chain.find((link) => link.model === model) ?? { model }),
    step,
    chosenBy: words + (passedOver.length ? `, since ${passedOver.join(' and ')} is not connected` : ''),
    fallbacks: chain.filter((link) => link.model !== model && mayFollow(link)).map(withEffort),
  };
}
