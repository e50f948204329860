import type { Signal } from '@preact/signals';
import type { VNode } from 'preact';
import type { Row } from '../../src/protocol/view';
import { Disclosure } from '../controls/disclosure';
import { Markdown } from '../markdown/markdown';
import { useFold } from '../state/context';
import { Notice } from './notice';
import { Request } from './request';
import { TaskCard } from './task-card';
import { ToolCard } from './tool-card';

export function TranscriptRow({ row }: { row: Signal<Row> }): VNode {
  return <div class={`row row-${row.value.kind}`}>{contentOf(row.value)}</div>;
}

function contentOf(row: Row): VNode {
  switch (row.kind) {
    case 'user':
      return <Request id={row.id} text={row.text} />;
    case 'brief':
      return (
        <article class="bubble" aria-label="Brief">
          <div class="caption">Brief</div>
          <Markdown text={row.text} />
        </article>
      );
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
      return row.childId ? <TaskCard row={row} childId={row.childId} /> : <ToolCard row={row} />;
    case 'message':
      return <Notice level="info" text={row.text} />;
    case 'notice':
      return <Notice level={row.level} text={row.text} remedy={row.remedy} />;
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
