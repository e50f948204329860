import * as vscode from 'vscode';
import type { ChatChoices } from '../engine/chat';
import { KNOWN_MODELS } from '../engine/models/catalogue';
import { describeModel, listModels } from '../engine/models/setup';
import { teamRoutes } from '../engine/models/team-routes';
import { messageOf } from '../engine/problem';
import { idOf, providerOf } from '../protocol/models';
import { type Connecting, offer } from './connecting';
import type { CurrentChat } from './current-chat';

const SEPARATOR = { kind: vscode.QuickPickItemKind.Separator };

/** The chat's model and effort, and the models of its team. */
export class ModelPicker {
  constructor(
    private readonly current: CurrentChat,
    private readonly connecting: Connecting,
    private readonly configure: (choices: ChatChoices) => Promise<void>,
  ) {}

  pick(): Promise<void> {
    const { chat, chats } = this.current.require();
    const { model, effort } = chat.choices();
    const { models } = chats.host;
    const present = model && models.effortOf(model, effort);
    const actions = [
      ...(present ? [{ label: 'Effort…', description: present, run: () => this.pickEffort(model) }] : []),
      ...(model ? [{ label: "Each role's model…", run: () => this.showTeam(model) }] : []),
      { label: 'Another model…', run: () => this.type(model) },
      { label: 'Connect a provider…', run: () => this.connecting.choose() },
    ];
    const sections = Promise.all(models.connected(model).map((name) => this.sectionOf(name, model)));
    const items = sections.then((all) => [...actions, ...all.flat()]);
    return offer('The model that leads this chat', items);
  }

  /** What the provider lists; if it lists none, what the table has. */
  private async sectionOf(name: string, present: string): Promise<vscode.QuickPickItem[]> {
    const { ports, chats } = this.current.require();
    const provider = ports.providers().get(name);
    if (!provider) return [];
    const known = Object.keys(KNOWN_MODELS).flatMap((model) => (providerOf(model) === name ? { id: idOf(model) } : []));
    const { listed, trouble } = await listModels(provider).then(
      (found) => ({ listed: found.length ? found : known, trouble: [] }),
      (error) => ({ listed: known, trouble: [{ label: `$(warning) ${provider.label}`, detail: messageOf(error) }] }),
    );
    const items = listed.map((listing) => {
      const model = `${name}/${listing.id}`;
      const facts = chats.host.models.factsToShow(model, listing);
      const description = (model === present ? 'this chat, ' : '') + describeModel(facts);
      return { label: model, description, run: () => this.configure({ model }) };
    });
    return [{ ...SEPARATOR, label: provider.label }, ...trouble, ...items];
  }

  private pickEffort(model: string): Promise<void> {
    const { efforts } = this.current.require().chats.host.models.facts(model);
    const items = efforts.map((effort) => ({ label: effort, run: () => this.configure({ effort }) }));
    return offer(`How hard ${idOf(model)} thinks in this chat`, items);
  }

  private showTeam(model: string): Promise<void> {
    const { ports, chats } = this.current.require();
    const items = teamRoutes(chats.host.models, ports.settings(), model).map((route) => ({
      label: route.role,
      description: [route.model, route.effort].filter(Boolean).join(', '),
      detail: `By ${route.chosenBy}.${route.fallbacks.length ? ` Then ${route.fallbacks.join(', ')}.` : ''}`,
      run: async () => vscode.commands.executeCommand('workbench.action.openSettings', 'tutti.roles'),
    }));
    return offer("Each role's model, and the step that chose it", items);
  }

  private async type(present: string): Promise<void> {
    const model = await vscode.window.showInputBox({ title: 'The model, as provider/id', value: present });
    if (model?.trim()) await this.configure({ model: model.trim() });
  }
}
