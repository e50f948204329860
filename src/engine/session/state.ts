import type { EditingMode } from '../../protocol/changes';
import type { Approval, ChatEvent } from '../../protocol/events';
import { Journal } from '../changes/journal';
import { Previews } from '../changes/previews';
import { Problem } from '../problem';
import { Session } from './session';

/** All that is known of a chat, brought up to date one event at a time. Only the log changes it. */
export class ChatState {
  configured: { mode?: EditingMode; model?: string; lead?: string } = {};
  readonly sessions = new Map<string, Session>();
  readonly approvals = new Map<string, Approval>();
  readonly journal = new Journal();
  readonly previews = new Previews();
  /** The ids of the user's requests, oldest first, rewound ones included. */
  readonly requests: string[] = [];
  /** Those that were not rewound. */
  readonly shownRequests: string[] = [];
  /** The request that is being worked on. */
  requestId = '';

  /** The chat's id is also its lead's session id. */
  constructor(readonly id: string) {}

  apply(event: ChatEvent): void {
    this.journal.apply(event);
    this.previews.apply(event);
    switch (event.type) {
      case 'chat.configured': {
        const { mode, model, lead } = this.configured;
        this.configured = { mode: event.mode ?? mode, model: event.model ?? model, lead: event.lead ?? lead };
        break;
      }
      case 'chat.rewound':
        this.session(this.id).rewind(event.requestId);
        this.shownRequests.splice(this.shownRequests.indexOf(event.requestId));
        break;
      case 'session.started':
        this.sessions.set(event.sessionId, new Session(event));
        break;
      case 'inbox.posted':
        if (event.from !== 'user' || event.sessionId !== this.id) break;
        this.requests.push(event.id);
        this.shownRequests.push(event.id);
        break;
      case 'inbox.delivered':
        if (event.sessionId === this.id) this.requestId = this.requests.at(-1) ?? '';
        break;
      case 'approval.asked':
        this.approvals.set(event.approval.id, event.approval);
        break;
      case 'approval.answered':
        this.approvals.delete(event.id);
        break;
      case 'run.ended':
        for (const { id, sessionId } of this.approvals.values()) {
          if (sessionId === event.sessionId) this.approvals.delete(id);
        }
        break;
    }
    if ('sessionId' in event) this.session(event.sessionId).apply(event);
  }

  session(id: string): Session {
    const session = this.sessions.get(id);
    if (!session) throw new Problem(`This chat has no session ${id}.`);
    return session;
  }

  running(): Session[] {
    return [...this.sessions.values()].filter((session) => session.status === 'running');
  }

  /** A session's id and those of all its descendants. */
  family(id: string): Set<string> {
    const ids = new Set([id]);
    for (const session of this.sessions.values()) {
      if (session.parent && ids.has(session.parent.sessionId)) ids.add(session.id);
    }
    return ids;
  }
}
