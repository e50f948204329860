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
  startEpoch({ model, system, tools }: EventOf<'epoch.started'>): void {
    this.epoch = { model, system, tools };
    this.messages = this.messages.map((message) =>
      message.role === 'user' ? message : { ...message, blocks: message.blocks.filter((b) => b.type !== 'thinking') },
    );
  }

  addText(text: string): void {
    this.messages.push({ role: 'user', parts: [{ type: 'text', text }] });
  }

  addReply(blocks: Block[]): void {
    if (blocks.every((block) => block.type === 'thinking')) return;
    this.messages.push({ role: 'assistant', blocks });
    this.calls = blocks.filter((block) => block.type === 'call');
  }

  /** Results may come in any order, and are sent in the order of their calls. */
  addResult(callId: string, text: string, failed: boolean): void {
    this.results.set(callId, { type: 'result', callId, text, failed });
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
