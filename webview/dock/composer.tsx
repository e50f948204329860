import { useSignalEffect } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { EditingMode } from '../../src/protocol/changes';
import type { Chip } from '../../src/protocol/chips';
import { spendingInFull } from '../../src/protocol/spending';
import { isAtWork } from '../agents/states';
import { ChipItem, Chips } from '../controls/chip';
import { Spent } from '../controls/spent';
import { Dropdown, IconButton } from '../controls/toolkit';
import { ask } from '../host';
import { useChat } from '../state/context';
import type { Panel } from '../state/panel';
import { Notice } from '../transcript/notice';
import { acceptDrops, attachFiles, holdsPastedFiles, pickFiles } from './files';
import { MessageField } from './message-field';
import { Meter } from './meter';
import { ModelPickers } from './model-pickers';
import { SandboxSwitch } from './sandbox-switch';

const MODES: { value: EditingMode; text: string; hint: string }[] = [
  { value: 'preview', text: 'Preview', hint: 'Edits wait for you to accept them' },
  { value: 'apply', text: 'Apply', hint: 'Edits land at once, for you to keep or revert' },
];

export function Composer({ panel, onSent }: { panel: Panel; onSent: (to: string) => void }): VNode {
  const chat = useChat();
  const { busy, lead, leads, mode } = chat.status.value;
  const shown = chat.sessions.value.get(chat.shownSession.value);
  const child = shown?.parentId ? shown : undefined;
  const steered = child && isAtWork(child) && !panel.drafts.edited ? child.id : undefined;
  const { drafts } = panel;
  const { text, chips } = drafts.current;
  const { edited, implicit } = drafts;
  const [problem, setProblem] = useState('');
  const input = useRef<HTMLTextAreaElement>(null);
  useSignalEffect(() => {
    if (!panel.wantsFocus.value) return;
    input.current?.focus();
    panel.wantsFocus.value = false;
  });
  const isSteering = busy && !steered && !edited;
  const canQueue = isSteering && Boolean(text.trim());
  const send = (how: 'send' | 'queue'): void => {
    if (!text.trim()) return;
    const draft = drafts.take();
    if (edited) ask({ type: 'resend', requestId: edited, ...draft });
    else if (steered) ask({ type: 'steerAgent', sessionId: steered, ...draft });
    else ask({ type: how, ...draft });
    setProblem('');
    input.current?.focus();
    onSent(steered ?? chat.id);
  };
  const remove = (chip: Chip): void => {
    drafts.remove(chip);
    input.current?.focus();
  };
  const onPaste = (event: ClipboardEvent): void => {
    if (!holdsPastedFiles(event.clipboardData)) return;
    event.preventDefault();
    void attachFiles(event.clipboardData).then(setProblem);
  };
  useEffect(() => acceptDrops((data) => attachFiles(data).then(setProblem)), []);
  const sessions = [...chat.sessions.value.values()];
  const more = steered ? `Steer ${chat.nameOf(steered)} as it works` : 'Enter steers, Alt+Enter queues';

  return (
    <div class="composer" onPaste={onPaste}>
      <div role="alert">{problem && <Notice level="warning" text={problem} />}</div>
      <div class="field">
        {child && !edited && (
          <div class="caption addressee" role="status">
            To <strong>{steered ? chat.nameOf(steered) : lead}</strong>
            {!steered && `, since ${chat.nameOf(child.id)} has ended`}
          </div>
        )}
        {edited && (
          <div class="caption addressee bar">
            <span class="line">Editing: later messages are dropped</span>
            <IconButton icon="close" label="Cancel editing" onClick={() => drafts.stopEditing()} />
          </div>
        )}
        {(implicit || chips.length > 0) && (
          <Chips>
            {[...(implicit ? [implicit] : []), ...chips].map((chip) => (
              <ChipItem chip={chip} isImplicit={chip === implicit} onRemove={() => remove(chip)} />
            ))}
          </Chips>
        )}
        <MessageField
          panel={panel}
          input={input}
          placeholder={busy ? more : 'Describe a change. @ adds context'}
          isForChild={Boolean(steered)}
          onSubmit={send}
        />
        <div class="composer-bar">
          {leads.length > 0 && (
            <Dropdown
              key={leads.map(({ name }) => name).join()}
              label="Lead"
              value={lead}
              options={leads.map(({ name, summary }) => ({ value: name, text: name, hint: summary }))}
              onChange={(lead) => ask({ type: 'setLead', lead })}
            />
          )}
          <Dropdown
            label="Editing mode"
            value={mode}
            options={MODES}
            onChange={(mode) => ask({ type: 'setMode', mode })}
          />
          <span class={canQueue ? 'actions if-wide' : 'actions'}>
            <IconButton icon="attach" label="Attach files" onClick={() => void pickFiles().then(setProblem)} />
          </span>
          {busy && <IconButton key="stop" icon="stop-circle" label="Stop" onClick={() => ask({ type: 'stop' })} />}
          {canQueue && (
            <IconButton
              key="queue"
              icon="list-ordered"
              label="Queue"
              hint="Send when the work is done (Alt+Enter)"
              onClick={() => send('queue')}
            />
          )}
          <IconButton
            key="send"
            look="primary"
            icon="arrow-up"
            label="Send"
            hint={isSteering ? 'Send now, to steer the work (Enter)' : 'Send (Enter)'}
            disabled={!text.trim()}
            onClick={() => send('send')}
          />
        </div>
      </div>
      <div class="composer-foot">
        <SandboxSwitch />
        <ModelPickers />
        <Meter session={shown} />
        <div class="caption spending" title={`Used by all agents in this chat: ${spendingInFull(sessions)}`}>
          <Spent sessions={sessions} />
        </div>
      </div>
    </div>
  );
}
