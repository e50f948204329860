import { agentName } from '../engine/session/names';
import type { Session } from '../engine/session/session';
import type { Chip } from '../protocol/chips';
import type { ChatActions } from './chat-actions';
import type { CurrentChat } from './current-chat';
import type { Panel } from './panel';
import { pickOne } from './picking';

/** What the user can do to the team. From the palette, each action first asks which agent is meant. */
export class TeamActions {
  constructor(
    private readonly current: CurrentChat,
    private readonly panel: Panel,
    private readonly chat: ChatActions,
  ) {}

  async selectLead(): Promise<void> {
    const { chat } = this.current.require();
    const present = chat.choices().lead;
    const items = chat.offers().leads.map(({ name, summary }) => ({
      label: name,
      description: name === present ? 'this chat' : undefined,
      detail: summary,
    }));
    const picked = await pickOne(items, 'The agent that leads this chat', 'Every role that can lead is disabled.');
    if (picked) await this.chat.configure({ lead: picked.label });
  }

  /** With `steer`, the cursor goes to the composer, which addresses the agent on screen. */
  async showAgent(chosen?: string, steer = false): Promise<void> {
    const sessionId = chosen ?? (await this.pickAgent(steer ? 'Steer which agent?' : 'Show which agent?', steer));
    if (!sessionId) return;
    if (steer || !chosen || !this.panel.isVisible) await this.panel.reveal();
    this.panel.post({ type: 'showAgent', sessionId });
    if (steer) this.panel.post({ type: 'focusComposer' });
  }

  async stopAgent(): Promise<void> {
    const { chat } = this.current.require();
    const sessionId = await this.pickAgent('Stop which agent?', true);
    if (sessionId) await chat.stopAgent(sessionId);
  }

  async steer(sessionId: string, text: string, chips?: Chip[]): Promise<void> {
    try {
      await this.current.require().chat.steer(sessionId, text, chips);
    } catch (error) {
      this.panel.post({ type: 'offerDraft', text, chips });
      throw error;
    }
  }

  private async pickAgent(title: string, atWork: boolean): Promise<string | undefined> {
    const { chat } = this.current.require();
    const isOffered = ({ parentId, isAtWork }: Session): boolean => Boolean(parentId) && (isAtWork || !atWork);
    const items = [...chat.log.state.sessions.values()]
      .filter(isOffered)
      .map(({ id, title }) => ({ id, label: agentName(chat, id), description: title }));
    const none = atWork ? 'No specialist is at work in this chat.' : 'This chat has had no specialist yet.';
    return (await pickOne(items, title, none))?.id;
  }
}
