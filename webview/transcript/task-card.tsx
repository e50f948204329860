import type { VNode } from 'preact';
import { PLAIN_CHOICES } from '../../src/protocol/choices';
import type { Row, ToolRow } from '../../src/protocol/view';
import { Agent } from '../agents/agent';
import { Receipt } from '../agents/receipt';
import { Disclosure } from '../controls/disclosure';
import { useChat, useFold } from '../state/context';
import { WholeResult } from './output';
import { ToolCard } from './tool-card';

/** A `task` call: the child that it started and, once that has ended, what it really did. */
export function TaskCard({ row, childId }: { row: Row & ToolRow; childId: string }): VNode {
  const child = useChat().sessions.value.get(childId);
  const report = useFold(row.id);
  if (!child) return <ToolCard row={row} />;
  // A call that does not wait for its child has neither a receipt nor a report of its own.
  const receipt = row.detail?.kind === 'task' ? row.detail.receipt : child.receipt;
  const hasReport = row.detail?.kind === 'task' && !child.background;
  const isNews = !Object.values(PLAIN_CHOICES).includes(child.why);
  return (
    <article class="task" aria-label={`Task for ${child.agent}`}>
      <Agent session={child} />
      {(receipt || isNews) && (
        <div class="receipt">
          {receipt && <Receipt text={receipt} />}
          {isNews && <div class="plain-text">Why this agent: {child.why}.</div>}
          {hasReport && <Disclosure fold={report}>Report</Disclosure>}
          {hasReport && report.open && <WholeResult rowId={row.id} />}
        </div>
      )}
    </article>
  );
}
