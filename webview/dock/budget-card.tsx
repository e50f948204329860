import type { VNode } from 'preact';
import type { Approval } from '../../src/protocol/events';
import { spending } from '../../src/protocol/spending';
import { Button } from '../controls/toolkit';
import { ask } from '../host';
import { useChat } from '../state/context';
import { Decision } from './decision';

export function BudgetCard({
  approval: { id: approvalId, sessionId, subject, reason },
}: {
  approval: Approval;
}): VNode {
  const chat = useChat();
  const spent = spending([...chat.sessions.value.values()]);
  const heading = (
    <span>
      <strong>{chat.nameOf(sessionId)}</strong> has paused
    </span>
  );
  return (
    <Decision label="Budget" icon="dashboard" heading={heading}>
      <div>
        {subject} {reason}
      </div>
      {spent && <div class="caption">This chat has used {spent}.</div>}
      <div class="buttons">
        <Button look="primary" onClick={() => ask({ type: 'answer', approvalId, allowed: true })}>
          Go on
        </Button>
        <Button onClick={() => ask({ type: 'answer', approvalId, allowed: false })}>Stop here</Button>
      </div>
    </Decision>
  );
}
