import './screens/tab.css';
import './timeline/timeline.css';
import type { VNode } from 'preact';
import type { TabScreen } from '../src/protocol/panel';
import { onFirstUse } from './on-first-use';
import { PlanScreen } from './plans/plan-screen';
import { ChatContext } from './state/context';
import type { Panel } from './state/panel';

const timeline = onFirstUse(() => import('./timeline/timeline'));

/** An editor tab. It follows the chat that the panel shows. */
export function Tab({ panel, screen }: { panel: Panel; screen: TabScreen }): VNode | null {
  const chat = panel.chat.value;
  const Screen = screen === 'plan' ? PlanScreen : timeline()?.Timeline;
  if (!chat || !Screen) return null;
  return (
    <main>
      <ChatContext.Provider value={chat}>
        <Screen key={chat.id} />
      </ChatContext.Provider>
    </main>
  );
}
