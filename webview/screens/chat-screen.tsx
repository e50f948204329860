import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { AgentTree } from '../agents/agent-tree';
import { Composer } from '../dock/composer';
import { Dock } from '../dock/dock';
import { useChat } from '../state/context';
import type { Panel } from '../state/panel';
import { Follower } from '../transcript/follower';
import { Transcript } from '../transcript/transcript';
import { BackBar } from './back-bar';
import { EmptyChat } from './welcome';

export function ChatScreen({ panel }: { panel: Panel }): VNode {
  const chat = useChat();
  const sessionId = chat.shownSession.value;
  const session = chat.sessions.value.get(sessionId);
  const parentId = session?.parentId;
  const follower = useMemo(() => new Follower(), [sessionId]);
  const isEmpty = !parentId && chat.transcriptOf(sessionId).value.length === 0;
  const show = (id: string): void => {
    chat.shownSession.value = id;
  };
  const showLatest = (): void => {
    show(chat.id);
    follower.follow();
  };
  return (
    <>
      <AgentTree />
      {parentId && (
        <BackBar label={`Back to ${chat.nameOf(parentId)}`} onBack={() => show(parentId)}>
          <strong>{chat.nameOf(sessionId)}</strong> <span class="clipped muted">{session.title}</span>
        </BackBar>
      )}
      {isEmpty ? <EmptyChat panel={panel} /> : <Transcript key={sessionId} sessionId={sessionId} follower={follower} />}
      <Dock>
        <Composer panel={panel} onSent={showLatest} />
      </Dock>
    </>
  );
}
