import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Always, Rule } from '../../src/protocol/permissions';
import { TextInput } from '../controls/text-input';
import { Button } from '../controls/toolkit';

interface AlwaysProps {
  rules: Rule[];
  onAllow: (always: Always) => void;
  onBack: () => void;
}

/** The rules that "always" would make, to edit. Enter in a field does nothing: typing never approves. */
export function AlwaysForm({ rules, onAllow, onBack }: AlwaysProps): VNode {
  const [patterns, setPatterns] = useState(rules.map(({ pattern = '*' }) => pattern));
  const first = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => first.current?.focus(), []);
  const disabled = patterns.some((pattern) => !pattern.trim());
  return (
    <>
      {rules.map(({ tool }, index) => (
        <div class="rule" key={index}>
          <span class="caption">Allow {tool}</span>
          <div class="field">
            <TextInput
              label={`Pattern for ${tool}`}
              placeholder="* stands for any text"
              value={patterns[index] ?? ''}
              inputRef={index ? undefined : first}
              onInput={(text) => setPatterns(patterns.map((pattern, at) => (at === index ? text : pattern)))}
              onSubmit={() => {}}
            />
          </div>
        </div>
      ))}
      <div class="buttons">
        <Button look="primary" disabled={disabled} onClick={() => onAllow({ scope: 'chat', patterns })}>
          In this chat
        </Button>
        <Button disabled={disabled} onClick={() => onAllow({ scope: 'project', patterns })}>
          In this project
        </Button>
        <Button onClick={onBack}>Back</Button>
      </div>
    </>
  );
}
