import type { ChatEvent, EventOf, Sighting } from '../../protocol/events';
import type { Usage } from '../../protocol/replies';
import type { SessionStatus, SessionView } from '../../protocol/view';
import { firstLine } from '../wording';
import { Conversation } from './conversation';

export type SessionEvent = Extract<ChatEvent, { sessionId: string }>;

/** One agent's part of a chat, derived from the log. */
export class Session {
  readonly id: string;
  readonly parent: EventOf<'session.started'>['parent'];
  agent: string;
  model = '';
  title = '';
  status: SessionStatus = 'completed';
  startedAt: number;
  endedAt: number | null = null;
  usage: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  cost: number | null = 0;
  readonly conversation = new Conversation();
  /** Posted, and not yet shown to the model. */
  inbox: EventOf<'inbox.posted'>[] = [];
  readonly seen = new Map<string, Sighting>();
  /** Of the latest run. */
  results: EventOf<'tool.finished'>[] = [];
  private readonly activeCalls = new Map<string, string>();
  private readonly deliveredAt = new Map<string, number>();

  constructor(started: EventOf<'session.started'>) {
    this.id = started.sessionId;
    this.parent = started.parent;
    this.agent = started.agent;
    this.startedAt = started.time;
  }

  apply(event: SessionEvent): void {
    switch (event.type) {
      case 'inbox.posted':
        this.inbox.push(event);
        if (event.from !== 'tutti') this.title ||= firstLine(event.text);
        break;
      case 'inbox.delivered':
        for (const { id, from, text } of this.inbox.splice(0)) {
          this.deliveredAt.set(id, this.conversation.messages.length);
          this.conversation.addText(from === 'tutti' ? `<tutti>${text}</tutti>` : text);
        }
        break;
      case 'run.started':
        Object.assign(this, { agent: event.agent, model: event.model, status: 'running', results: [] });
        this.startedAt = event.time;
        this.endedAt = null;
        break;
      case 'run.ended':
        this.status = event.outcome;
        this.endedAt = event.time;
        this.activeCalls.clear();
        this.conversation.closeCalls();
        break;
      case 'epoch.started':
        this.conversation.startEpoch(event);
        break;
      case 'reply':
        this.conversation.addReply(event.blocks);
        this.usage = addUsage(this.usage, event.usage);
        this.cost = this.cost === null || event.cost === null ? null : this.cost + event.cost;
        break;
      case 'tool.started':
        this.activeCalls.set(event.callId, `${event.name} ${firstLine(event.subject, 60)}`);
        break;
      case 'tool.finished':
        this.activeCalls.delete(event.callId);
        this.results.push(event);
        this.conversation.addResult(event.callId, event.text, event.status !== 'done');
        if (event.saw) this.seen.set(event.saw.file, event.saw);
        break;
    }
  }

  /** Forgets a message and all after it. What the agent read since goes too, so it must read again to overwrite. */
  rewind(messageId: string): void {
    const position = this.deliveredAt.get(messageId);
    const waiting = this.inbox.findIndex(({ id }) => id === messageId);
    this.inbox = position === undefined ? this.inbox.slice(0, waiting) : [];
    this.conversation.messages = this.conversation.messages.slice(0, position);
    this.seen.clear();
  }

  view(): SessionView {
    const { id, agent, model, title, status, startedAt, endedAt, usage, cost } = this;
    const step = status === 'running' ? ([...this.activeCalls.values()].at(-1) ?? 'thinking') : '';
    const parentId = this.parent?.sessionId ?? null;
    const messageCount = this.conversation.messages.length;
    return { id, parentId, agent, model, title, status, step, startedAt, endedAt, usage, cost, messageCount };
  }
}

function addUsage(left: Usage, right: Usage): Usage {
  return {
    input: left.input + right.input,
    output: left.output + right.output,
    cacheRead: left.cacheRead + right.cacheRead,
    cacheWrite: left.cacheWrite + right.cacheWrite,
  };
}
