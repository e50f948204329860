import type { VNode } from 'preact';
import { familyOf, spendingInFull } from '../../src/protocol/spending';
import type { SessionView } from '../../src/protocol/view';
import { ChangeActions } from '../controls/change-actions';
import { Spent } from '../controls/spent';
import { IconButton } from '../controls/toolkit';
import { ask } from '../host';
import { useChat } from '../state/context';
import { dotted, modelName } from '../wording';
import { Elapsed } from './elapsed';
import { isAtWork, stateOf } from './states';
import { WorkCard } from './work-card';

/** One child agent, live. */
export function Agent({ session }: { session: SessionView }): VNode {
  const chat = useChat();
  const { id, title, step, model, chosenBy, background } = session;
  const name = chat.nameOf(id);
  const family = familyOf(chat.sessions.value.values(), id);
  const doing = isAtWork(session) && dotted(background && 'background', step);
  return (
    <WorkCard
      name={name}
      title={title}
      state={stateOf(chat, session)}
      sessionId={id}
      progress={
        <>
          {' · '}
          <Elapsed session={session} />
          {doing && ` · ${doing}`}
        </>
      }
      footer={
        <>
          <span class="clipped" title={`${model}, by ${chosenBy}`}>
            {modelName(model)}
          </span>{' '}
          <span title={spendingInFull(family)}>
            <Spent sessions={family} />
          </span>
        </>
      }
      controls={
        isAtWork(session) && (
          <>
            <Steer session={session} />
            <StopAgent sessionId={id} />
          </>
        )
      }
      changes={
        <ChangeActions files={chat.changesOf(id).length} scope={{ kind: 'agent', sessionId: id }} owner={name} />
      }
    />
  );
}

export function Steer({ session: { id: sessionId } }: { session: SessionView }): VNode {
  const label = `Steer ${useChat().nameOf(sessionId)}`;
  return <IconButton icon="comment" label={label} onClick={() => ask({ type: 'showAgent', sessionId, steer: true })} />;
}

export function StopAgent({ sessionId }: { sessionId: string }): VNode {
  const label = `Stop ${useChat().nameOf(sessionId)}`;
  return <IconButton icon="stop-circle" label={label} onClick={() => ask({ type: 'stopAgent', sessionId })} />;
}
