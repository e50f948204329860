import { TrustCard } from './screens/trust';
import './screens/screens.css';
import type { VNode } from 'preact';
import { ChatScreen } from './screens/chat-screen';
import { History } from './screens/history';
import { NoFolder, NoModel } from './screens/welcome';
import { ChatContext } from './state/context';
import type { Panel } from './state/panel';
import { Notice } from './transcript/notice';

export function App({ panel }: { panel: Panel }): VNode {
  const problems = panel.setup.value?.problems ?? [];
  const trust = panel.setup.value?.trust;
  return (
    <main>
      {problems.length > 0 && (
        <section class="problems" aria-label="Configuration problems">
          {problems.map((problem) => (
            <Notice key={problem} level="warning" text={problem} remedy="openSettings" />
          ))}
        </section>
      )}
      {trust && <TrustCard trust={trust} />}
      <Screen panel={panel} />
    </main>
  );
}

function Screen({ panel }: { panel: Panel }): VNode | null {
  const setup = panel.setup.value;
  const chat = panel.chat.value;
  const closeHistory = (): void => {
    panel.history.value = null;
  };
  if (!setup) return null;
  if (!setup.hasFolder) return <NoFolder />;
  if (panel.history.value)
    return (
      <History
        chats={panel.history.value}
        warning={panel.storageWarning.value}
        currentId={chat?.id}
        onBack={closeHistory}
      />
    );
  // An earlier chat can be read, and its changes reverted, without a model.
  if (!setup.hasModel && !chat?.status.value.title) return <NoModel offers={setup.offers} />;
  return (
    chat && (
      <ChatContext.Provider value={chat}>
        <ChatScreen key={chat.id} panel={panel} />
      </ChatContext.Provider>
    )
  );
}
