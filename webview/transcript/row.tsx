import type { Signal } from '@preact/signals';
import type { VNode } from 'preact';
import type { Row, ToolRow } from '../../src/protocol/view';
import { Disclosure } from '../controls/disclosure';
import { Markdown } from '../markdown/markdown';
import { PlanCard } from '../plans/plan-card';
import { useChat, useFold } from '../state/context';
import { ClosingSummary } from './closing';
import { Message } from './message';
import { Notice } from './notice';
import { Attachments, Request } from './request';
import { TaskCard } from './task-card';
import { ToolCard } from './tool-card';

export function TranscriptRow({ row }: { row: Signal<Row> }): VNode {
  return <div class={`row row-${row.value.kind}`}>{contentOf(row.value, useChat().id)}</div>;
}

/** A call that runs a plan. Only the latest such call shows its graph. */
function PlanRow({ row, planId }: { row: Row & ToolRow; planId: string }): VNode {
  const chat = useChat();
  const plan = chat.status.value.plans.find(({ id }) => id === planId);
  const isLatest = chat.rowOfPlan(planId, row.sessionId)?.id === row.id;
  return plan && isLatest ? <PlanCard plan={plan} /> : <ToolCard row={row} />;
}

/** What a child is told, by its parent or by the user. */
function Bubble({ from, text, children }: { from: string; text: string; children?: VNode }): VNode {
  return (
    <article class="bubble" aria-label={from}>
      <div class="caption">{from}</div>
      <Markdown text={text} />
      {children}
    </article>
  );
}

function contentOf(row: Row, chatId: string): VNode {
  switch (row.kind) {
    case 'user':
      if (row.sessionId === chatId) return <Request row={row} />;
      return (
        <Bubble from="You" text={row.text}>
          <Attachments row={row} />
        </Bubble>
      );
    case 'brief':
      return <Bubble from="Brief" text={row.text} />;
    case 'text':
      return <Markdown text={row.text} />;
    case 'thinking':
      return <Folded id={row.id} label="Thinking" text={row.text} />;
    case 'compaction':
      return (
        <Folded
          id={row.id}
          label={`Compacted from ${row.tokensBefore.toLocaleString('en-US')} tokens`}
          text={row.summary}
        />
      );
    case 'tool':
      if (row.planId) return <PlanRow row={row} planId={row.planId} />;
      return row.childId ? <TaskCard row={row} childId={row.childId} /> : <ToolCard row={row} />;
    case 'closing':
      return <ClosingSummary closing={row} />;
    case 'message':
      return <Message row={row} />;
    case 'notice':
      return <Notice level={row.level} text={row.text} remedy={row.remedy} wait={row.wait} />;
  }
}

function Folded({ id, label, text }: { id: string; label: string; text: string }): VNode {
  const fold = useFold(id);
  return (
    <div class="muted">
      <Disclosure fold={fold}>{label}</Disclosure>
      {fold.open && (
        <div class="thought">
          <Markdown text={text} />
        </div>
      )}
    </div>
  );
}
