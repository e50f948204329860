import type { VNode } from 'preact';
import { spending } from '../../src/protocol/spending';
import type { SessionView } from '../../src/protocol/view';

/** The tokens and the cost of these agents, or in a narrow panel the cost alone. */
export function Spent({ sessions }: { sessions: SessionView[] }): VNode {
  const spent = spending(sessions);
  const tokens = /^.* · /.exec(spent)?.[0] ?? '';
  return (
    <>
      <span class="if-wide">{tokens}</span>
      {spent.slice(tokens.length)}
    </>
  );
}
