import './dock.css';
import type { ComponentChildren, VNode } from 'preact';
import type { Approval } from '../../src/protocol/events';
import { useChat } from '../state/context';
import { Announcer } from './announcer';
import { ApprovalCard } from './approval-card';
import { BudgetCard } from './budget-card';
import { Changes } from './changes';
import { Jobs } from './jobs';
import { PlanFile } from './plan-file';
import { PreviewCard } from './preview-card';
import { QuestionCard } from './question-card';
import { Queued } from './queued';
import { Todos } from './todos';
import { Unapplied } from './unapplied';

/** What stays in view below the transcript: all that needs the user, the changes, and its child, the composer. */
export function Dock({ children }: { children: ComponentChildren }): VNode {
  const status = useChat().status.value;
  return (
    <footer class="dock">
      <div class="decisions">
        <div>
          {status.approvals.map((approval) => (
            <Waiting key={approval.id} approval={approval} />
          ))}
          {status.previews
            .filter(({ open }) => open)
            .map((preview) => (
              <PreviewCard key={preview.id} preview={preview} />
            ))}
        </div>
      </div>
      <PlanFile />
      <Todos />
      <Jobs />
      <Unapplied />
      <Changes />
      <Queued />
      {children}
      <Announcer />
    </footer>
  );
}

function Waiting({ approval }: { approval: Approval }): VNode {
  if (approval.kind === 'question') return <QuestionCard approval={approval} />;
  return approval.kind === 'budget' ? <BudgetCard approval={approval} /> : <ApprovalCard approval={approval} />;
}
