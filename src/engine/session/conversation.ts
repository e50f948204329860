import type { EventOf } from '../../protocol/events';
import type { Block, Call } from '../../protocol/replies';
import type { Message, UserPart } from '../ports';

const UNKNOWN_RESULT = 'The run was interrupted before this call had a result. Check what it did before repeating it.';

/** What a session's model has been sent. Within an epoch it only grows, so each request extends the last. */
export class Conversation {
  messages: Message[] = [];
  epoch?: Pick<EventOf<'epoch.started'>, 'model' | 'system' | 'tools'>;
  /** The latest reply's calls, until all of them have a result. */
  private calls: Call[] = [];
  private readonly results = new Map<string, UserPart>();

  /** Thinking is signed together with all that came before it, so it cannot follow into a new epoch. */
  startEpoch({ model, system, tools, dropAttachments }: EventOf<'epoch.started'>): void {
    this.epoch = { model, system, tools };
    this.messages = this.messages.map((message) => {
      if (message.role === 'assistant')
        return { ...message, blocks: message.blocks.filter(({ type }) => type !== 'thinking') };
      return dropAttachments
        ? { ...message, parts: message.parts.map((part) => ({ ...part, attachment: undefined })) }
        : message;
    });
  }

  hasAttachments(): boolean {
    return this.messages.some(
      (message) => message.role === 'user' && message.parts.some((part) => part.type === 'result' && part.attachment),
    );
  }

  /** The text of the model's latest reply. */
  lastWords(): string {
    const blocks = this.messages.findLast((message) => message.role === 'assistant')?.blocks ?? [];
    return blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
  }

  addText(text: string): void {
    this.messages.push({ role: 'user', parts: [{ type: 'text', text }] });
  }

  addReply(blocks: Block[]): void {
    if (blocks.every((block) => block.type === 'thinking' || (block.type === 'text' && !block.text.trim()))) return;
    this.messages.push({ role: 'assistant', blocks });
    this.calls = blocks.filter((block) => block.type === 'call');
  }

  /** Results may come in any order, and are sent in the order of their calls. */
  addResult(result: Extract<UserPart, { type: 'result' }>): void {
    this.results.set(result.callId, result);
    if (this.results.size >= this.calls.length) this.closeCalls();
  }

  /** Gives each call that lacks one a result, however the run ended. */
  closeCalls(): void {
    const parts = this.calls.map(
      ({ id }): UserPart => this.results.get(id) ?? { type: 'result', callId: id, text: UNKNOWN_RESULT, failed: true },
    );
    if (parts.length) this.messages.push({ role: 'user', parts });
    this.calls = [];
    this.results.clear();
  }
}
