import type { VNode } from 'preact';
import type { Remedy } from '../../src/protocol/events';
import { REMEDIES } from '../../src/protocol/remedies';
import type { Wait } from '../../src/protocol/view';
import { Icon } from '../controls/icon';
import { Button } from '../controls/toolkit';
import { ask } from '../host';
import { Countdown } from './countdown';

interface NoticeProps {
  level: 'info' | 'warning' | 'error';
  text: string;
  remedy?: Remedy;
  wait?: Wait;
}

export function Notice({ level, text, remedy, wait }: NoticeProps): VNode {
  return (
    <div class={`notice notice-${level}`}>
      <Icon name={level} label={level} />
      <div>
        <div class="plain-text" dir="auto">
          {text}
        </div>
        {wait && <Countdown wait={wait} />}
        {remedy && (
          <Button look={level === 'error' ? 'primary' : 'secondary'} onClick={() => ask({ type: 'remedy', remedy })}>
            {REMEDIES[remedy]}
          </Button>
        )}
      </div>
    </div>
  );
}
