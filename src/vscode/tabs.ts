import * as vscode from 'vscode';
import type { Chat } from '../engine/chat';
import { Trace } from '../engine/trace/trace';
import type { TabScreen } from '../protocol/panel';
import type { CurrentChat } from './current-chat';
import type { EditorParts } from './engine';
import { Wire } from './wire';

const TITLES: Record<TabScreen, string> = { plan: 'Plan', timeline: 'Timeline' };

/** Each update of a timeline draws its lanes again. */
const GATHER_MS = 200;

/** An editor tab that shows the chat in front in another way. There is at most one for each screen. */
export class Tab extends Wire {
  private tab?: vscode.WebviewPanel;

  constructor(
    parts: EditorParts,
    current: CurrentChat,
    private readonly screen: TabScreen,
  ) {
    super(parts, current);
    this.disposables.push(
      vscode.window.registerWebviewPanelSerializer(`tutti.${screen}`, {
        deserializeWebviewPanel: async (tab) => (this.tab ? tab.dispose() : this.adopt(tab)),
      }),
    );
  }

  /** Moves the focus, so it is only for what the user asked for. */
  reveal(): void {
    const { screen } = this;
    const options = { retainContextWhenHidden: true };
    if (this.tab) this.tab.reveal();
    else
      this.adopt(
        vscode.window.createWebviewPanel(`tutti.${screen}`, TITLES[screen], vscode.ViewColumn.Active, options),
      );
  }

  private adopt(tab: vscode.WebviewPanel): void {
    this.tab = tab;
    this.attach(tab, this.screen);
    tab.onDidDispose(() => {
      this.tab = undefined;
    });
  }
}

export class TimelineTab extends Tab {
  constructor(parts: EditorParts, current: CurrentChat) {
    super(parts, current, 'timeline');
  }

  protected override afterSnapshot(chat: Chat | undefined): (() => void) | undefined {
    if (!chat) return undefined;
    const { id, log } = chat;
    const trace = new Trace(id, log.events);
    let timer: NodeJS.Timeout | undefined;
    const send = (): void => {
      timer = undefined;
      this.post({ type: 'trace', trace: trace.take() });
    };
    const unsubscribe = log.subscribe((event) => {
      if (!('seq' in event)) return;
      trace.apply(event);
      timer ??= setTimeout(send, GATHER_MS);
    });
    send();
    return () => {
      unsubscribe();
      clearTimeout(timer);
    };
  }
}
