import { useSignalEffect } from '@preact/signals';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { EditingMode } from '../../src/protocol/changes';
import { spending } from '../../src/protocol/spending';
import { isAtWork } from '../agents/states';
import { ChipItem, Chips } from '../controls/chip';
import { TextInput } from '../controls/text-input';
import { Button, Dropdown, IconButton } from '../controls/toolkit';
import { ask } from '../host';
import { useChat } from '../state/context';
import type { Panel } from '../state/panel';
import { modelName } from '../wording';
import { useCompletion } from './completion';
import { Meter } from './meter';
import { SandboxSwitch } from './sandbox-switch';
import { suggestionsFor } from './suggestions';

const MODES: { value: EditingMode; text: string; hint: string }[] = [
  { value: 'preview', text: 'Preview', hint: 'Edits wait for you to accept them' },
  { value: 'apply', text: 'Apply', hint: 'Edits land at once, for you to keep or revert' },
];

export function Composer({ panel, onSent }: { panel: Panel; onSent: (to: string) => void }): VNode {
  const chat = useChat();
  const { busy, lead, leads, model, mode } = chat.status.value;
  const shown = chat.sessions.value.get(chat.shownSession.value);
  const child = shown?.parentId ? shown : undefined;
  const steered = child && isAtWork(child) ? child.id : undefined;
  const { drafts } = panel;
  const { text, chips } = drafts.current;
  const setDraft = (text: string): void => drafts.change({ text });
  const suggestions = steered ? [] : suggestionsFor(text, chat.status.value);
  const completion = useCompletion(text, suggestions, setDraft);
  const input = useRef<HTMLTextAreaElement>(null);
  useSignalEffect(() => {
    if (!panel.wantsFocus.value) return;
    input.current?.focus();
    panel.wantsFocus.value = false;
  });
  const send = (): void => {
    if (!text.trim()) return;
    const draft = drafts.take();
    ask(steered ? { type: 'steerAgent', sessionId: steered, ...draft } : { type: 'send', ...draft });
    input.current?.focus();
    onSent(steered ?? chat.id);
  };
  const more = steered ? `Steer ${chat.nameOf(steered)} as it works` : `Tell the ${lead} more as it works`;

  return (
    <div class="composer">
      {completion.list}
      <div class="field">
        {child && (
          <div class="caption addressee" role="status">
            To <strong>{steered ? chat.nameOf(steered) : lead}</strong>
            {!steered && `, since ${chat.nameOf(child.id)} has ended`}
          </div>
        )}
        {chips.length > 0 && (
          <Chips>
            {chips.map((chip) => (
              <ChipItem chip={chip} onRemove={() => drafts.remove(chip)} />
            ))}
          </Chips>
        )}
        <TextInput
          label="Message"
          placeholder={busy ? more : 'Describe a change, or @ a specialist'}
          value={text}
          inputRef={input}
          completion={completion}
          onInput={setDraft}
          onSubmit={send}
        />
        <div class="composer-bar">
          <Dropdown
            key={leads.map(({ name }) => name).join()}
            label="Lead"
            value={lead}
            options={leads.map(({ name, summary }) => ({ value: name, text: name, hint: summary }))}
            onChange={(lead) => ask({ type: 'setLead', lead })}
          />
          <Dropdown
            label="Editing mode"
            value={mode}
            options={MODES}
            onChange={(mode) => ask({ type: 'setMode', mode })}
          />
          {busy && <IconButton icon="stop-circle" label="Stop" onClick={() => ask({ type: 'stop' })} />}
          <IconButton
            look="primary"
            icon="arrow-up"
            label="Send"
            hint="Send (Enter)"
            disabled={!text.trim()}
            onClick={send}
          />
        </div>
      </div>
      <div class="composer-foot">
        <SandboxSwitch />
        <Button
          look="quiet"
          class="model"
          label={`Model: ${model}`}
          onClick={() => ask({ type: 'remedy', remedy: 'selectModel' })}
        >
          <div class="clipped">{modelName(model) || 'Select model'}</div>
        </Button>
        <Meter session={shown} />
        <div class="caption spending" title="Used by all agents in this chat">
          {spending([...chat.sessions.value.values()])}
        </div>
      </div>
    </div>
  );
}
