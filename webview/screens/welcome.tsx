import type { ComponentChildren, VNode } from 'preact';
import type { ProviderOffer } from '../../src/protocol/models';
import { Icon } from '../controls/icon';
import { Button } from '../controls/toolkit';
import { ask } from '../host';
import type { Panel } from '../state/panel';

const PROMISE = 'A lead agent hands your work to a team of specialists. You see every edit, and can undo each alone.';

const STARTERS = [
  { icon: 'map', text: 'Explain how this project works' },
  { icon: 'beaker', text: 'Run the tests and fix what fails' },
  { icon: 'bug', text: 'Review my uncommitted changes' },
];

function Welcome({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <div class="welcome">
      <div>
        <Icon name="organization" />
        <h1>{title}</h1>
        <p class="muted">{PROMISE}</p>
        {children}
      </div>
    </div>
  );
}

export function NoFolder(): VNode {
  return (
    <Welcome title="Welcome to Tutti">
      <Button look="primary" onClick={() => ask({ type: 'openFolder' })}>
        Open folder
      </Button>
      <p class="caption">Tutti works on the files of a folder. Open one to begin.</p>
    </Welcome>
  );
}

export function NoModel({ offers }: { offers: ProviderOffer[] }): VNode {
  return (
    <Welcome title="Welcome to Tutti">
      {offers.map(({ name, label, found }) => (
        <div key={name} class="offer">
          <Button look="primary" onClick={() => ask({ type: 'connect', provider: name })}>
            Use {label}
          </Button>
          <p class="caption">{found}</p>
        </div>
      ))}
      {offers.length === 0 && (
        <div class="offer">
          <Button look="primary" onClick={() => ask({ type: 'connect', provider: 'anthropic' })}>
            Enter an Anthropic API key
          </Button>
        </div>
      )}
      <Button look="secondary" onClick={() => ask({ type: 'remedy', remedy: 'connect' })}>
        Connect another provider
      </Button>
      <p class="caption">One provider is enough for the whole team. Your code goes only to those that you connect.</p>
    </Welcome>
  );
}

export function EmptyChat({ panel }: { panel: Panel }): VNode {
  const start = (text: string): void => {
    panel.drafts.offer({ text });
    panel.wantsFocus.value = true;
  };
  return (
    <Welcome title="What shall we work on?">
      <ul class="starters" aria-label="Suggestions">
        {STARTERS.map(({ icon, text }) => (
          <li key={text}>
            <button type="button" class="line" onClick={() => start(text)}>
              <Icon name={icon} />
              {text}
            </button>
          </li>
        ))}
      </ul>
    </Welcome>
  );
}
