import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { StopAgent } from '../agents/agent';
import { AgentTree } from '../agents/agent-tree';
import { isAtWork } from '../agents/states';
import { Composer } from '../dock/composer';
import { Dock } from '../dock/dock';
import { ReadOnly } from '../dock/read-only';
import { ask } from '../host';
import { useChat } from '../state/context';
import type { Panel } from '../state/panel';
import { Follower } from '../transcript/follower';
import { Transcript } from '../transcript/transcript';
import { BackBar } from './back-bar';
import { EmptyChat } from './welcome';

const LONGEST_PAUSE_MS = 200;

export function ChatScreen({ panel }: { panel: Panel }): VNode {
  const chat = useChat();
  const sessionId = chat.shownSession.value;
  const session = chat.sessions.value.get(sessionId);
  const parentId = session?.parentId;
  const lead = useMemo(() => new Follower(), []);
  const child = useMemo(() => new Follower(), [sessionId]);
  const earlier = chat.earlier.value;
  const isEmpty = !parentId && !earlier && chat.transcriptOf(sessionId).value.length === 0;

  // The end of a long chat is drawn first, and the rest comes a part at a time.
  useEffect(() => {
    if (!earlier) return undefined;
    const idle = requestIdleCallback(() => ask({ type: 'loadEarlier' }), { timeout: LONGEST_PAUSE_MS });
    return () => cancelIdleCallback(idle);
  }, [earlier]);

  // The button that leads to another transcript often vanishes with the old one, which would strand the keyboard.
  const lastShown = useRef(sessionId);
  useLayoutEffect(() => {
    const stranded = document.activeElement?.matches('body, .covered *');
    if (stranded && lastShown.current !== sessionId) (parentId ? child : lead).focus();
    lastShown.current = sessionId;
  }, [sessionId]);

  const show = (id: string): void => {
    chat.shownSession.value = id;
  };
  const showLatest = (id: string): void => {
    show(id);
    (id === chat.id ? lead : child).follow();
  };
  return (
    <>
      <AgentTree />
      {parentId && (
        <BackBar label={`Back to ${chat.nameOf(parentId)}`} onBack={() => show(parentId)}>
          <strong>{chat.nameOf(sessionId)}</strong> <span class="clipped muted">{session.title}</span>
          {isAtWork(session) && <StopAgent sessionId={sessionId} />}
        </BackBar>
      )}
      {parentId && session.chosenBy && (
        <div class="caption route">
          On {session.model}, by {session.chosenBy}.
        </div>
      )}
      {isEmpty ? (
        <EmptyChat panel={panel} />
      ) : (
        <div class="transcripts">
          <Transcript sessionId={chat.id} follower={lead} covered={Boolean(parentId)} />
          {parentId && <Transcript key={sessionId} sessionId={sessionId} follower={child} />}
        </div>
      )}
      {chat.status.value.readOnly ? (
        <ReadOnly />
      ) : (
        <Dock>
          <Composer panel={panel} onSent={showLatest} />
        </Dock>
      )}
    </>
  );
}
