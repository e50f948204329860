import { useSignalEffect } from '@preact/signals';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { EditingMode } from '../../src/protocol/changes';
import { TextInput } from '../controls/text-input';
import { Button, Dropdown, IconButton } from '../controls/toolkit';
import { ask } from '../host';
import { useChat } from '../state/context';
import type { Panel } from '../state/panel';
import { modelName, spending } from '../wording';

const MODES: { value: EditingMode; text: string; hint: string }[] = [
  { value: 'preview', text: 'Preview', hint: 'Edits wait for you to accept them' },
  { value: 'apply', text: 'Apply', hint: 'Edits land at once, for you to keep or revert' },
];

export function Composer({ panel, onSent }: { panel: Panel; onSent: () => void }): VNode {
  const chat = useChat();
  const { busy, lead, model, mode } = chat.status.value;
  const input = useRef<HTMLTextAreaElement>(null);
  useSignalEffect(() => {
    if (!panel.wantsFocus.value) return;
    input.current?.focus();
    panel.wantsFocus.value = false;
  });
  const send = (): void => {
    if (!panel.draft.trim()) return;
    ask({ type: 'send', text: panel.takeDraft() });
    input.current?.focus();
    onSent();
  };

  return (
    <div class="composer">
      <div class="field">
        <TextInput
          label="Message"
          placeholder={busy ? `Tell the ${lead} more as it works` : 'Ask a question or describe a change'}
          value={panel.draft}
          inputRef={input}
          onInput={(text) => {
            panel.draft = text;
          }}
          onSubmit={send}
        />
        <div class="composer-bar">
          <Dropdown
            label="Editing mode"
            value={mode}
            options={MODES}
            onChange={(mode) => ask({ type: 'setMode', mode })}
          />
          <Button
            look="quiet"
            class="model"
            label={`Model: ${model}`}
            onClick={() => ask({ type: 'remedy', remedy: 'selectModel' })}
          >
            <div class="clipped">{modelName(model) || 'Select model'}</div>
          </Button>
          {busy && <IconButton icon="stop-circle" label="Stop" onClick={() => ask({ type: 'stop' })} />}
          <IconButton
            look="primary"
            icon="arrow-up"
            label="Send"
            hint="Send (Enter)"
            disabled={!panel.draft.trim()}
            onClick={send}
          />
        </div>
      </div>
      <div class="caption spending" title="Used by all agents in this chat">
        {spending([...chat.sessions.value.values()])}
      </div>
    </div>
  );
}
