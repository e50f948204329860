import type { ToolDetail } from '../../protocol/events';
import type { Usage } from '../../protocol/replies';
import { tokensSent } from '../../protocol/spending';

export interface Spent {
  steps: number;
  tokens: number;
  dollars: number;
}

export function spend(spent: Spent, { usage, cost }: { usage: Usage; cost: number | null }): Spent {
  const tokens = tokensSent(usage) + usage.output;
  return { steps: spent.steps + 1, tokens: spent.tokens + tokens, dollars: spent.dollars + (cost ?? 0) };
}

export type Deed = Extract<ToolDetail, { kind: 'edit' | 'command' }> & {
  /** It is a `verify` command, which Tutti ran. */
  isCheck?: boolean;
};

/** A child's latest task. */
export class TaskRecord {
  /** Its parent has yet to get the result. */
  isOpen = false;
  background = false;
  why = '';
  briefId?: string;
  /** The edits and commands, in order, and what it has all cost. Those of the child's own children count too. */
  readonly deeds: Deed[] = [];
  readonly filesRead = new Set<string>();
  readonly pagesRead = new Set<string>();
  spent: Spent = { steps: 0, tokens: 0, dollars: 0 };
  hasUnknownPrice = false;
  readonly steers: string[] = [];
  changed: string[] = [];
  receipt = '';
}
