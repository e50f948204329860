import { saveProvider } from '../adapters/config/model-settings';
import type { Home } from '../adapters/node/home';
import { Network } from '../adapters/node/network';
import { BUILT_IN_PROVIDERS } from '../adapters/providers/built-in';
import { endpointOf } from '../adapters/providers/providers';
import type { Host } from '../engine/host';
import {
  builtInModelOf,
  describeModel,
  findOffers,
  listModels,
  modelsToChoose,
  testConnection,
} from '../engine/models/setup';
import { teamRoutes } from '../engine/models/team-routes';
import type { Provider } from '../engine/ports/models';
import { Problem } from '../engine/problem';
import { listOf } from '../engine/wording';
import { ProviderName, ProviderSettings } from '../protocol/models';
import { BadUsage } from './arguments';
import { print, printJson, printTable } from './output';

/** One provider's models, or with none named each role's model. */
export async function showModels({ ports, models }: Host, name: string, json: boolean): Promise<void> {
  if (!name) {
    const routes = teamRoutes(models, ports.settings());
    if (!routes.length) throw models.noModel();
    const rows = routes.map(({ role, model, effort = '', chosenBy }) => [role, model, effort, `by ${chosenBy}`]);
    return json ? printJson(routes) : printTable(rows);
  }
  const listed = (await listModels(models.provider(`${name.toLowerCase()}/ID`))).map((listing) => {
    const model = `${name.toLowerCase()}/${listing.id}`;
    const { contextWindow, price } = models.factsToShow(model, listing);
    return { model, contextWindow, price };
  });
  if (json) printJson(listed);
  else printTable(listed.map((facts) => [facts.model, describeModel(facts)]));
}

/** Every provider, with whether it is connected or was found. */
export async function showProviders({ ports }: Host, json: boolean): Promise<void> {
  const offers = await findOffers(ports);
  const all = [...ports.providers()].map(([name, provider]) => ({
    name,
    connected: Object.hasOwn(ports.settings().providers, name),
    found: offers.find((offer) => offer.name === name)?.found,
    problem: provider.obstacle()?.message,
  }));
  if (json) return printJson(all);
  printTable(
    all.map(({ name, connected, found, problem = '' }) =>
      connected ? [name, 'connected', problem] : [name, found ? 'found' : '', found ?? ''],
    ),
  );
  print('To connect or test one: tutti connect NAME');
}

/** Tests a provider, and enters it in the user's settings if it works. */
export async function connect({ ports }: Host, home: Home, written: string, given: ProviderSettings): Promise<void> {
  const name = written.toLowerCase();
  const [issue] = [ProviderName.safeParse(name), ProviderSettings.safeParse(given)].flatMap(
    (r) => r.error?.issues ?? [],
  );
  if (issue) throw new BadUsage(`Cannot connect "${written}": ${issue.message}.`);
  const stated = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const own: ProviderSettings = { ...ports.settings().providers[name], ...stated };
  if (!own.baseUrl && !Object.hasOwn(BUILT_IN_PROVIDERS, name))
    throw new BadUsage(
      `Give --url for a server of your own, or one of: ${Object.keys(BUILT_IN_PROVIDERS).join(', ')}.`,
    );

  const provider = endpointOf(name, own, { network: new Network(false), env: process.env });
  const builtIn = builtInModelOf(name);
  const named = own.model?.startsWith(`${name}/`) ? own.model.slice(name.length + 1) : own.model;
  const model = named ?? (builtIn ? undefined : await onlyModelOf(name, provider));
  const tested = model ?? builtIn ?? '';
  await testConnection(name, provider, tested, new AbortController().signal);
  saveProvider(home, name, { ...stated, ...(model && { model }) });
  print(`${provider.label} is connected, and ${tested} answers.`);
}

export function disconnect(home: Home, name: string): void {
  if (!saveProvider(home, name.toLowerCase(), undefined))
    throw new Problem(`${home.configFile} does not list "${name}".`);
  print(`${name} is disconnected.`);
}

async function onlyModelOf(name: string, provider: Provider): Promise<string> {
  const ids = (await modelsToChoose(provider)).map(({ id }) => id);
  if (ids.length === 1 && ids[0]) return ids[0];
  throw new Problem(`Choose the team's model with: tutti connect ${name} --model ID. It has ${listOf(ids)}.`);
}
