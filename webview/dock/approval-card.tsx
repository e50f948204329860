import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Approval } from '../../src/protocol/events';
import { WISHES } from '../../src/protocol/wishes';
import { ExactText } from '../controls/exact-text';
import { Button } from '../controls/toolkit';
import { ask } from '../host';
import { useChat } from '../state/context';
import { AlwaysForm } from './always';
import { Decision, useReason } from './decision';

export function ApprovalCard({ approval }: { approval: Approval }): VNode {
  const { id: approvalId, sessionId, kind, subject, rules = [], offersSandbox } = approval;
  const [isAlways, setAlways] = useState(false);
  const { sandbox } = useChat().status.value;
  const reject = (reason: string | undefined): void => ask({ type: 'answer', approvalId, allowed: false, reason });
  const reason = useReason(approvalId, reject);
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
      {isAlways ? (
        <AlwaysForm
          rules={rules}
          onAllow={(always) => ask({ type: 'answer', approvalId, allowed: true, always })}
          onBack={() => setAlways(false)}
        />
      ) : (
        <>
          {reason.field}
          <div class="buttons">
            <Button look="primary" onClick={() => ask({ type: 'answer', approvalId, allowed: true })}>
              Allow
            </Button>
            {rules.length > 0 && <Button onClick={() => setAlways(true)}>Always…</Button>}
            <Button onClick={() => reject(reason.text)}>Reject</Button>
            {reason.button}
          </div>
          {offersSandbox && sandbox === 'off' && (
            <div class="caption">
              <button type="button" class="link" onClick={() => ask({ type: 'setSandbox', sandbox: true })}>
                Use the sandbox
              </button>
              , where commands run without asking.
            </div>
          )}
        </>
      )}
    </Decision>
  );
}
