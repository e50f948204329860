import type { VNode } from 'preact';
import type { Row, ToolRow, ToolState } from '../../src/protocol/view';
import { ExactText } from '../controls/exact-text';
import { Icon } from '../controls/icon';
import { LineCounts } from '../controls/line-counts';
import { Button, IconButton, Spinner } from '../controls/toolkit';
import { ask } from '../host';
import { useFold } from '../state/context';
import { InlineDiff } from './inline-diff';
import { Output, WholeResult } from './output';

const TOOLS: Record<string, { icon: string; title: string }> = {
  read: { icon: 'file', title: 'Read' },
  glob: { icon: 'files', title: 'Find' },
  grep: { icon: 'search', title: 'Search' },
  edit: { icon: 'edit', title: 'Edit' },
  write: { icon: 'new-file', title: 'Write' },
  notebook: { icon: 'notebook', title: 'Edit' },
  move: { icon: 'arrow-right', title: 'Move' },
  delete: { icon: 'trash', title: 'Delete' },
  bash: { icon: 'terminal', title: 'Run' },
  task: { icon: 'organization', title: 'Delegate' },
  parallel_tasks: { icon: 'type-hierarchy', title: 'Plan' },
  change_plan: { icon: 'type-hierarchy', title: 'Change plan' },
  tasks: { icon: 'tasklist', title: 'Tasks' },
  check: { icon: 'beaker', title: 'Check' },
  todo: { icon: 'checklist', title: 'To-do list' },
  question: { icon: 'question', title: 'Ask' },
  ask_parent: { icon: 'question', title: 'Ask the lead' },
  skill_query: { icon: 'organization', title: 'Ask a specialist' },
  post: { icon: 'megaphone', title: 'Post to' },
  follow: { icon: 'rss', title: 'Follow' },
  web_fetch: { icon: 'globe', title: 'Fetch' },
  web_search: { icon: 'globe', title: 'Search the web' },
  diff: { icon: 'diff', title: 'Diff' },
};

const STATES: Partial<Record<ToolState, string>> = {
  waiting: 'waiting',
  failed: 'failed',
  refused: 'rejected',
  stopped: 'stopped',
};

export function ToolCard({ row }: { row: Row & ToolRow }): VNode {
  const { name, subject, state, detail } = row;
  const { icon, title } = TOOLS[name] ?? otherTool(name);
  const diff = detail?.kind === 'edit' && state === 'done' ? detail.diff : '';
  const takeover = detail?.kind === 'command' && detail.takeover;
  const hasGlimpse = Boolean(diff || row.excerpt?.replace(/^Exit code \d+\.$/, ''));
  const hasBody = hasGlimpse || (state !== 'running' && state !== 'waiting');
  const hasPassed = detail?.kind === 'command' && detail.exitCode === 0;
  const fold = useFold(row.id, hasGlimpse && !hasPassed && state !== 'refused' && state !== 'stopped');
  const showsWholeSubject = hasBody && fold.open && (isCommand(row) || name === 'question');
  const place = state === 'done' && name !== 'delete' && detail && 'file' in detail ? detail : undefined;
  const openFile =
    place &&
    (() => ask({ type: 'openFile', file: place.file, line: 'line' in place ? place.line : firstLineOf(diff) }));

  return (
    <article class={`tool tool-${state}`} aria-label={`${title} ${subject}`}>
      <div class={showsWholeSubject ? 'bar whole-subject' : 'bar'}>
        <button type="button" class="line" title={subject} disabled={!hasBody} onClick={openFile ?? fold.toggle}>
          {state === 'running' ? <Spinner /> : <Icon name={icon} />}
          <span class="tool-title">{title}</span>
          <span class={`clipped tool-subject${isCommand(row) ? ' code' : ''}`}>
            <ExactText text={subject} />
          </span>
          <span class="tool-outcome">{outcomeOf(row)}</span>
        </button>
        {hasBody && (
          <IconButton
            icon={fold.open ? 'chevron-down' : 'chevron-right'}
            label="Result"
            expanded={fold.open}
            onClick={fold.toggle}
          />
        )}
      </div>
      {hasBody && fold.open && (diff ? <InlineDiff diff={diff} /> : <Result row={row} />)}
      {takeover && (
        <Button
          class="takeover"
          hint="It is typed there for you, and not run"
          onClick={() => ask({ type: 'takeOver', takeover })}
        >
          Open in a terminal
        </Button>
      )}
    </article>
  );
}

function otherTool(name: string): { icon: string; title: string } {
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  return server ? { icon: 'mcp', title: `${server}: ${tool}` } : { icon: 'tools', title: name };
}

function outcomeOf({ state, detail }: ToolRow): VNode | string | undefined {
  if (detail?.kind === 'command' && detail.takeover) return 'needs you';
  if (detail?.kind === 'command' && detail.exitCode !== null) return `exit ${detail.exitCode}`;
  if (state !== 'done') return STATES[state];
  if (detail?.kind === 'edit') return <LineCounts added={detail.added} removed={detail.removed} />;
  return detail && 'summary' in detail ? detail.summary : undefined;
}

function isCommand({ name }: ToolRow): boolean {
  return name === 'bash' || name === 'check';
}

function firstLineOf(diff: string): number | undefined {
  const start = /^@@ -\S+ \+(\d+)/.exec(diff)?.[1];
  return start ? Number(start) : undefined;
}

/** An excerpt of this length may have been cut. */
const FULL_EXCERPT = 1990;

function Result({ row }: { row: Row & ToolRow }): VNode {
  const whole = useFold(`${row.id}/whole`);
  if (!row.excerpt || whole.open) return <WholeResult rowId={row.id} />;
  return (
    <>
      <Output text={row.excerpt} fromEnd={isCommand(row)} />
      {row.state !== 'running' && row.excerpt.length >= FULL_EXCERPT && (
        <Button look="quiet" onClick={whole.toggle}>
          Show the whole result
        </Button>
      )}
    </>
  );
}
