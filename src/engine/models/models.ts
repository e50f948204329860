import { Effort, idOf, type ModelChoice, type ModelSettings, providerOf } from '../../protocol/models';
import type { Ports } from '../ports';
import type { ModelListing, Provider } from '../ports/models';
import { Problem } from '../problem';
import type { Role } from '../roles/roles';
import { builtInFacts, KNOWN_MODELS, type ModelFacts } from './catalogue';
import { type Occasion, type Reach, type Route, routeOf } from './routing';

const LOOK_UP_MS = 10_000;
/** For so long after one agent has given a model up, the others do not sit out their own retries. */
const DOWN_MS = 120_000;

/** The models that a host can reach, and what is known of them. */
export class Models {
  /** What providers have said about their models. */
  private readonly learnt = new Map<string, ModelSettings>();
  private readonly answered = new Set<string>();
  private readonly downUntil = new Map<string, number>();

  constructor(private readonly ports: Pick<Ports, 'providers' | 'settings'>) {}

  /** The user's settings, over what the provider says, over the built-in table. */
  facts(model: string): ModelFacts {
    const own = this.ports.settings().models[model];
    const facts = { ...builtInFacts(model), ...this.learnt.get(model), ...own };
    if (own?.price) facts.surcharge = undefined;
    // A reply must leave most of the window to its request.
    const room = Math.floor(facts.contextWindow / 4);
    return { ...facts, maxOutputTokens: own?.maxOutputTokens ?? Math.min(facts.maxOutputTokens, room) };
  }

  /** For a list of a provider's models. Unlike `facts`, it guesses nothing about one that the table lacks. */
  factsToShow(model: string, listed: ModelListing): ModelSettings {
    return model in KNOWN_MODELS ? this.facts(model) : { ...listed, ...this.ports.settings().models[model] };
  }

  /** Asks the provider about a model that the table lacks. If it cannot say, the request that follows will tell why. */
  async learn(model: string, signal: AbortSignal): Promise<void> {
    const provider = this.provider(model);
    if (!provider.describe || model in KNOWN_MODELS || this.learnt.has(model)) return;
    const soon = AbortSignal.any([signal, AbortSignal.timeout(LOOK_UP_MS)]);
    const said = await provider.describe(idOf(model), soon).catch(() => undefined);
    signal.throwIfAborted();
    if (said) this.learnt.set(model, Object.fromEntries(Object.entries(said).filter(([, fact]) => fact !== undefined)));
  }

  /** The model's level that is nearest to the one wanted, or none if it has no levels. */
  effortOf(model: string, wanted: Effort = 'medium'): Effort | undefined {
    const distance = (effort: Effort): number =>
      Math.abs(Effort.options.indexOf(effort) - Effort.options.indexOf(wanted));
    return this.facts(model).efforts.toSorted((left, right) => distance(left) - distance(right))[0];
  }

  provider(model: string): Provider {
    const providers = this.ports.providers();
    const provider = providers.get(providerOf(model));
    if (provider && idOf(model)) return provider;
    const known = [...providers.keys()].join(', ');
    throw new Problem(
      `"${model}" is not a model that Tutti can reach here. Write provider/id, with one of: ${known}.`,
      'selectModel',
    );
  }

  isLocal(model: string): boolean {
    return this.ports.providers().get(providerOf(model))?.isLocal(idOf(model)) ?? false;
  }

  /** The names of the providers that the user has connected, in the settings or by picking a chat's model. */
  connected(chatModel?: string): string[] {
    const names = Object.keys(this.ports.settings().providers);
    return chatModel ? [...new Set([providerOf(chatModel), ...names])] : names;
  }

  /** For an agent of a chat, which always has its default to go to. */
  route(role: Role, occasion: Occasion & { chatModel: string }): Route {
    const route = routeOf(role, occasion, this.ports.settings(), this.reach(this.connected(occasion.chatModel)));
    if (!route) throw this.noModel();
    return route;
  }

  /** For the lead of a new chat. There is none until a provider is connected. */
  firstRoute(lead: Role): Route | undefined {
    const settings = this.ports.settings();
    const own = settings.roles[lead.name];
    const isSet = settings.model && !own?.model && !own?.category;
    const role = { ...lead, ...(isSet && { model: settings.model }), effort: lead.effort ?? settings.effort };
    const among = (names: string[]): Route | undefined => routeOf(role, {}, settings, this.reach(names));
    const presumed = [...this.ports.providers()].flatMap(([name, { isPresumed }]) => (isPresumed ? name : []));
    return among(this.connected()) ?? presumed.map((name) => among([name])).find(Boolean);
  }

  /** For the lead of a chat that has its model, by the usual steps or by the user's pick. */
  leadRoute(lead: Role, { model, effort }: ModelChoice): Route {
    const usual = this.firstRoute(lead);
    const picked = { ...lead, model, effort: effort ?? lead.effort ?? this.ports.settings().effort };
    const route = this.route(picked, { chatModel: model });
    const { step, chosenBy } = usual?.model === model ? usual : { ...route, chosenBy: 'the choice for this chat' };
    return { ...route, step, chosenBy };
  }

  /** Why there is no route. */
  noModel(): Problem {
    const providers = this.ports.providers();
    const [name] = [...this.connected(), ...[...providers].flatMap(([key, { isPresumed }]) => (isPresumed ? key : []))];
    const obstacle = providers.get(name ?? '')?.obstacle();
    if (obstacle) return new Problem(obstacle.message, obstacle.remedy);
    if (name) return new Problem(`No model of ${name} is chosen. Select one, as ${name}/ID.`, 'selectModel');
    return new Problem(
      'No model provider is connected. Connect one, or in a terminal set a key such as ANTHROPIC_API_KEY or OPENAI_API_KEY.',
      'connect',
    );
  }

  noteAnswer(model: string): void {
    this.answered.add(providerOf(model));
    this.downUntil.delete(model);
  }

  noteDown(model: string): void {
    this.downUntil.set(model, Date.now() + DOWN_MS);
  }

  hasAnswered(model: string): boolean {
    return this.answered.has(providerOf(model));
  }

  isDown(model: string): boolean {
    return Date.now() < (this.downUntil.get(model) ?? 0);
  }

  private reach(connected: string[]): Reach {
    const providers = this.ports.providers();
    return {
      isConnected: (name) => connected.includes(name),
      isReady: (name) => providers.has(name) && !providers.get(name)?.obstacle(),
      isLocal: (model) => this.isLocal(model),
      priceOf: (model) => this.facts(model).price?.output,
    };
  }
}
