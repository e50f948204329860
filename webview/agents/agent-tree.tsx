import type { VNode } from 'preact';
import { Disclosure } from '../controls/disclosure';
import { Badge } from '../controls/toolkit';
import { useChat, useFold } from '../state/context';
import { Agent } from './agent';

/** Who delegated to whom, wherever in the transcript their cards are. */
export function AgentTree(): VNode | null {
  const chat = useChat();
  const children = [...chat.sessions.value.values()].filter(({ parentId }) => parentId);
  const running = children.filter(({ status }) => status === 'running');
  const fold = useFold('agents');
  if (!children.length) return null;
  return (
    <nav class="agent-tree" aria-label="Agents">
      <Disclosure fold={fold}>
        <strong>Agents</strong> <Badge>{children.length}</Badge>{' '}
        {running.length > 0 && <span class="clipped muted">{running.length} at work</span>}
      </Disclosure>
      {fold.open && <Branch parentId={chat.id} />}
    </nav>
  );
}

function Branch({ parentId }: { parentId: string }): VNode | null {
  const children = useChat().childrenOf(parentId);
  if (!children.length) return null;
  return (
    <ul>
      {children.map((session) => (
        <li key={session.id}>
          <Agent session={session} />
          <Branch parentId={session.id} />
        </li>
      ))}
    </ul>
  );
}
