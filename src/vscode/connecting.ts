import * as vscode from 'vscode';
import { saveProvider } from '../adapters/config/model-settings';
import { BUILT_IN_PROVIDERS, EDITOR_PROVIDER } from '../adapters/providers/built-in';
import { endpointOf } from '../adapters/providers/providers';
import { builtInModelOf, describeModel, findOffers, modelsToChoose, testConnection } from '../engine/models/setup';
import type { Provider } from '../engine/ports/models';
import { messageOf, Problem } from '../engine/problem';
import { ProviderName, ProviderSettings } from '../protocol/models';
import type { CurrentChat } from './current-chat';
import { type EditorParts, surroundingsOf } from './engine';
import { inert } from './errors';

const SLOW_MS = 800;

interface Item extends vscode.QuickPickItem {
  run?(): Promise<unknown>;
}

/** Shows the items, and does what the picked one stands for. */
export async function offer(title: string, items: Item[] | Promise<Item[]>): Promise<void> {
  await (await vscode.window.showQuickPick(items, { title, matchOnDescription: true }))?.run?.();
}

/** Connects, tests and disconnects providers. What is connected goes into `config.json`, which the terminal reads too. */
export class Connecting {
  constructor(
    private readonly parts: EditorParts,
    private readonly current: CurrentChat,
  ) {}

  /** Lets the user pick a provider, to connect it or to look after it. */
  choose(): Promise<void> {
    const { ports } = this.current.require();
    const connected = ports.settings().providers;
    const items = findOffers(ports).then((offers) => {
      const all = [...ports.providers()].map(([name, { label }]) => {
        const isConnected = Object.hasOwn(connected, name);
        const description = isConnected ? 'connected' : offers.find((found) => found.name === name)?.found;
        return { label, description, run: () => (isConnected ? this.manage(name, label) : this.connect(name)) };
      });
      const another = { label: 'Another server…', description: 'chat completions', run: () => this.addServer() };
      return [...all.sort((left, right) => Number(!left.description) - Number(!right.description)), another];
    });
    return offer('Connect a model provider', items);
  }

  /** Asks only for what is missing, tests the connection, and saves it if it works. */
  async connect(name: string, own = this.settingsOf(name), asksForKey = false): Promise<void> {
    const needsKey = asksForKey || this.candidate(name, own).obstacle()?.remedy === 'setKey';
    const key = needsKey
      ? await this.parts.keys.ask(
          this.candidate(name, own).label,
          own.baseUrl && 'Leave the box empty if it needs none.',
        )
      : '';
    if (key === undefined) return;
    const provider = this.candidate(name, own, key);
    try {
      const builtIn = builtInModelOf(name);
      const model = own.model ?? (builtIn ? undefined : await this.pickModel(provider));
      const tested = model ?? builtIn;
      if (!tested) return;
      await withProgress(`Testing ${provider.label}`, (signal) => testConnection(name, provider, tested, signal));
      if (key) await this.parts.keys.store(name, key);
      const isCustom = !this.current.require().ports.providers().has(name);
      this.save(name, { ...(isCustom && { baseUrl: own.baseUrl }), ...(model && { model }) });
      void vscode.window.showInformationMessage(inert(`${provider.label} is connected, and ${tested} answers.`));
    } catch (error) {
      if (error instanceof vscode.CancellationError) return;
      const again = error instanceof Problem && error.remedy === 'setKey' ? 'Enter a Key' : 'Try Again';
      const choice = await vscode.window.showErrorMessage(inert(messageOf(error)), again);
      if (choice) await this.connect(name, own, asksForKey || choice === 'Enter a Key');
    }
  }

  /** For the provider of the agent that last lacked a key, or of the chat. Gives whether a key was entered. */
  async setKey(name = this.providerInNeed()): Promise<boolean> {
    const provider = this.current.require().ports.providers().get(name);
    if (!provider || name === EDITOR_PROVIDER) {
      await this.choose();
      return false;
    }
    const key = await this.parts.keys.ask(provider.label, 'Leave the box empty to remove the stored key.');
    if (key !== undefined) await this.parts.keys.store(name, key);
    return Boolean(key);
  }

  private providerInNeed(): string {
    const { chat } = this.current.require();
    const ended = chat.log.events.findLast((event) => event.type === 'run.ended' && event.failure?.remedy === 'setKey');
    const isRecent = ended && 'sessionId' in ended && chat.log.state.session(ended.sessionId).status === 'error';
    return (isRecent ? chat.log.state.session(ended.sessionId).model : chat.choices().model).split('/', 1)[0] ?? '';
  }

  private manage(name: string, label: string): Promise<void> {
    const anew = { ...this.settingsOf(name), model: undefined };
    return offer(label, [
      { label: 'Test the connection', run: () => this.connect(name) },
      ...(name === EDITOR_PROVIDER ? [] : [{ label: 'Set its API key', run: () => this.setKey(name) }]),
      ...(builtInModelOf(name) ? [] : [{ label: 'Choose its model', run: () => this.connect(name, anew) }]),
      { label: 'Disconnect', run: () => this.disconnect(name) },
    ]);
  }

  private async disconnect(name: string): Promise<void> {
    await this.parts.keys.store(name, '');
    this.save(name, undefined);
    if (Object.hasOwn(this.parts.configuration.settings().providers, name))
      throw new Problem(`${name} is also in the setting tutti.providers, or in the project's. Remove it there too.`);
  }

  private async addServer(): Promise<void> {
    const taken = this.current.require().ports.providers();
    const baseUrl = await askFor(
      'The address of the server',
      'http://localhost:8000/v1',
      (text) => ProviderSettings.safeParse({ baseUrl: text }).error?.issues[0]?.message,
    );
    const name =
      baseUrl &&
      (await askFor('A name for it, which begins the names of its models', 'work', (text) =>
        taken.has(text) ? 'That name is taken.' : ProviderName.safeParse(text).error?.issues[0]?.message,
      ));
    if (name) await this.connect(name, { baseUrl }, true);
  }

  private async pickModel(provider: Provider): Promise<string | undefined> {
    const models = await withProgress(`Asking ${provider.label} for its models`, (signal) =>
      modelsToChoose(provider, signal),
    );
    if (models.length === 1) return models[0]?.id;
    const items = models.map((model) => ({ label: model.id, description: describeModel(model) }));
    const title = `The model of ${provider.label} for the team`;
    return (await vscode.window.showQuickPick(items, { title, ignoreFocusOut: true }))?.label;
  }

  private settingsOf(name: string): ProviderSettings {
    return this.parts.configuration.settings().providers[name] ?? {};
  }

  /** The provider as it would be with these settings and this key. */
  private candidate(name: string, own: ProviderSettings, key?: string): Provider {
    const present = this.current.require().ports.providers().get(name);
    if (present && !key) return present;
    if (!own.baseUrl && !Object.hasOwn(BUILT_IN_PROVIDERS, name)) throw new Problem(`There is no provider "${name}".`);
    return endpointOf(name, own, { ...surroundingsOf(this.parts.keys), storedKey: () => key || undefined });
  }

  private save(name: string, own: ProviderSettings | undefined): void {
    saveProvider(this.parts.home, name, own);
    this.parts.configuration.reload();
  }
}

async function askFor(
  title: string,
  placeHolder: string,
  check: (text: string) => string | undefined,
): Promise<string> {
  const validateInput = (text: string): string | undefined => check(text.trim());
  return (await vscode.window.showInputBox({ title, placeHolder, validateInput, ignoreFocusOut: true }))?.trim() ?? '';
}

/** Only slow work gets a notification: VS Code hides one that closely follows three others, and that would be the result. */
function withProgress<Result>(title: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const result = work(controller.signal);
  const options = { title: inert(`${title}…`), location: vscode.ProgressLocation.Notification, cancellable: true };
  const timer = setTimeout(() => {
    void vscode.window.withProgress(options, (_progress, token) => {
      token.onCancellationRequested(() => controller.abort(new vscode.CancellationError()));
      return result.catch(() => {});
    });
  }, SLOW_MS);
  return result.finally(() => clearTimeout(timer));
}
