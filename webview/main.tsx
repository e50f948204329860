import '@vscode/codicons/dist/codicon.css';
import './base.css';
import { effect } from '@preact/signals';
import { render } from 'preact';
import type { HostMessage, TabScreen } from '../src/protocol/panel';
import { App } from './app';
import { ask, reportTouches, save, savedDrafts } from './host';
import { Panel } from './state/panel';
import { Tab } from './tab';

const panel = new Panel(savedDrafts(), ask);
effect(() => save({ drafts: panel.drafts.saved.value, chatId: panel.chat.value?.id }));
effect(() => ask({ type: 'drafted', ...panel.drafts.own }));
effect(() => {
  const sessionId = panel.chat.value?.shownSession.value;
  if (sessionId) ask({ type: 'watching', sessionId });
});
reportTouches();
window.addEventListener('message', (event: MessageEvent<HostMessage>) => panel.receive(event.data));
const root = document.getElementById('root') as HTMLElement;
const screen = root.dataset.screen as TabScreen | 'chat';
render(screen === 'chat' ? <App panel={panel} /> : <Tab panel={panel} screen={screen} />, root);
ask({ type: 'ready' });
