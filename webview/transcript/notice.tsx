import type { VNode } from 'preact';
import type { Remedy } from '../../src/protocol/events';
import { Icon } from '../controls/icon';
import { Button } from '../controls/toolkit';
import { ask } from '../host';

const REMEDIES: Record<Remedy, string> = {
  setKey: 'Set API key',
  selectModel: 'Select model',
  retry: 'Try again',
  newChat: 'New chat',
  cleanUp: 'Clean up storage',
};

interface NoticeProps {
  level: 'info' | 'warning' | 'error';
  text: string;
  remedy?: Remedy;
}

export function Notice({ level, text, remedy }: NoticeProps): VNode {
  return (
    <div class={`notice notice-${level}`}>
      <Icon name={level} label={level} />
      <div>
        <div class="plain-text">{text}</div>
        {remedy && (
          <Button look={level === 'error' ? 'primary' : 'secondary'} onClick={() => ask({ type: 'remedy', remedy })}>
            {REMEDIES[remedy]}
          </Button>
        )}
      </div>
    </div>
  );
}
