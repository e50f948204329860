import type { VNode } from 'preact';
import { Disclosure } from '../controls/disclosure';
import { Badge, IconButton } from '../controls/toolkit';
import { ask } from '../host';
import { useChat, useFold } from '../state/context';
import { dotted } from '../wording';
import { Agent } from './agent';
import { FoldedReceipt } from './receipt';
import { isAtWork } from './states';

/** Who delegated to whom, wherever in the transcript their cards are. */
export function AgentTree(): VNode | null {
  const chat = useChat();
  const children = [...chat.sessions.value.values()].filter(({ parentId }) => parentId);
  const atWork = children.filter(isAtWork);
  const inBackground = atWork.filter(({ background }) => background).length;
  const inFront = atWork.length - inBackground;
  const summary = dotted(inFront > 0 && `${inFront} at work`, inBackground > 0 && `${inBackground} in the background`);
  const fold = useFold('agents');
  if (!children.length) return null;
  return (
    <nav class="agent-tree" aria-label="Agents">
      <div class="bar">
        <Disclosure fold={fold}>
          <strong>Agents</strong> <Badge>{children.length}</Badge> <span class="clipped muted">{summary}</span>
        </Disclosure>
        <IconButton icon="graph-line" label="Show the timeline" onClick={() => ask({ type: 'showTimeline' })} />
      </div>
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
          {session.receipt && <FoldedReceipt session={session} />}
          <Branch parentId={session.id} />
        </li>
      ))}
    </ul>
  );
}
