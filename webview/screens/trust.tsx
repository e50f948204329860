import './trust.css';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '../../src/protocol/count';
import type { TrustView } from '../../src/protocol/trust';
import { ExactText } from '../controls/exact-text';
import { Icon } from '../controls/icon';
import { Button } from '../controls/toolkit';
import { ask } from '../host';

/** What the project ships that waits for the user. It can be approved only while it is shown whole, as it now stands. */
export function TrustCard({ trust: { isRestricted, waiting } }: { trust: TrustView }): VNode | null {
  const ids = waiting.map(({ id }) => id);
  const [opened, setOpened] = useState('');
  const [dismissed, setDismissed] = useState('');
  const version = ids.join();
  if (!isRestricted && (!version || dismissed === version)) return null;
  const isOpen = !isRestricted && opened === version;
  return (
    <section class="trust" aria-label="Trust">
      <div class="trust-head">
        <Icon name="shield" />
        {isRestricted
          ? 'In Restricted Mode Tutti only reads and answers.'
          : `This project ships ${count(ids.length, 'item')} that Tutti skips until you approve.`}
      </div>
      {isOpen && (
        <ul>
          {waiting.map(({ id, file, part, effect, content }) => (
            <li key={id}>
              <ExactText text={`${file}: ${part}. It ${effect}.`} />
              <pre class="approval-subject">
                {content.split('\n').map((line, index) => (
                  <div key={index}>
                    <ExactText text={line} />
                  </div>
                ))}
              </pre>
            </li>
          ))}
        </ul>
      )}
      <div class="buttons">
        {isRestricted ? (
          <Button onClick={() => ask({ type: 'manageWorkspaceTrust' })}>Manage Workspace Trust</Button>
        ) : (
          <>
            <Button expanded={isOpen} onClick={() => setOpened(isOpen ? '' : version)}>
              {isOpen ? 'Fold' : 'Review'}
            </Button>
            <Button onClick={() => setDismissed(version)}>Not Now</Button>
            {isOpen && (
              <Button look="primary" onClick={() => ask({ type: 'trust', ids })}>
                Trust This
              </Button>
            )}
          </>
        )}
      </div>
    </section>
  );
}
