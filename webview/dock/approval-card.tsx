import type { VNode } from 'preact';
import type { Approval } from '../../src/protocol/events';
import { ExactText } from '../controls/exact-text';
import { Button } from '../controls/toolkit';
import { ask } from '../host';
import { useChat } from '../state/context';
import { Decision, useReason } from './decision';

const WISHES: Record<Approval['kind'], string> = {
  command: 'wants to run',
  read: 'wants to read',
  write: 'wants to change',
  checks: 'wants to check its plan with',
  tool: 'wants to call',
  task: 'wants to give a task to',
  web: 'wants to fetch',
  connect: 'wants to connect to',
  budget: 'has reached a budget',
  question: 'asks',
  memory: 'wants to change its memory',
};

export function ApprovalCard({ approval }: { approval: Approval }): VNode {
  const { id: approvalId, sessionId, kind, subject } = approval;
  const reject = (reason: string | undefined): void => ask({ type: 'answer', approvalId, allowed: false, reason });
  const reason = useReason(reject);
  const heading = (
    <span>
      <strong>{useChat().nameOf(sessionId)}</strong> {WISHES[kind]}
    </span>
  );
  return (
    <Decision label="Approval" icon="shield" heading={heading}>
      <pre class="approval-subject">
        <ExactText text={subject} />
      </pre>
      <div class="caption">
        <ExactText text={approval.reason} />
      </div>
      {reason.field}
      <div class="buttons">
        <Button look="primary" onClick={() => ask({ type: 'answer', approvalId, allowed: true })}>
          Allow
        </Button>
        <Button onClick={() => reject(reason.text)}>Reject</Button>
        {reason.button}
      </div>
    </Decision>
  );
}
