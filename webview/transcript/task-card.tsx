import type { VNode } from 'preact';
import type { Row, ToolRow } from '../../src/protocol/view';
import { Agent } from '../agents/agent';
import { Disclosure } from '../controls/disclosure';
import { useChat, useFold } from '../state/context';
import { WholeResult } from './output';
import { ToolCard } from './tool-card';

/** A `task` call: the child that it started and, once that has ended, what it really did. */
export function TaskCard({ row, childId }: { row: Row & ToolRow; childId: string }): VNode {
  const child = useChat().sessions.value.get(childId);
  const report = useFold(row.id);
  if (!child) return <ToolCard row={row} />;
  // The receipt's first line gives the outcome, model and cost, which the card shows already.
  const receipt = row.detail?.kind === 'task' ? row.detail.receipt.replace(/^.*\n/, '') : undefined;
  return (
    <article class="task" aria-label={`Task for ${child.agent}`}>
      <Agent session={child} />
      {receipt && (
        <div class="receipt">
          <div class="plain-text">
            {receipt.split('`').map((piece, index) => (index % 2 ? <code>{piece}</code> : piece))}
          </div>
          <Disclosure fold={report}>Report</Disclosure>
          {report.open && <WholeResult rowId={row.id} />}
        </div>
      )}
    </article>
  );
}
