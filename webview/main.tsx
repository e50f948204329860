import '@vscode/codicons/dist/codicon.css';
import './base.css';
import { effect } from '@preact/signals';
import { render } from 'preact';
import type { HostMessage } from '../src/protocol/panel';
import { App } from './app';
import { ask, saveDrafts, savedDrafts } from './host';
import { Panel } from './state/panel';

const panel = new Panel(savedDrafts(), () => ask({ type: 'ready' }));
effect(() => saveDrafts(panel.drafts.value));
window.addEventListener('message', (event: MessageEvent<HostMessage>) => panel.receive(event.data));
render(<App panel={panel} />, document.getElementById('root') as HTMLElement);
ask({ type: 'ready' });
