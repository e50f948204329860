import type { VNode } from 'preact';
import type { SandboxState } from '../../src/protocol/shell';
import { Icon } from '../controls/icon';
import { Button } from '../controls/toolkit';
import { ask } from '../host';
import { useChat } from '../state/context';

const LOOKS: Record<Exclude<SandboxState, 'unsupported'>, { icon: string; label: string; hint: string }> = {
  on: { icon: 'lock', label: 'Sandbox: on', hint: 'Commands are confined, and run without asking' },
  off: { icon: 'unlock', label: 'Sandbox: off', hint: 'Switch it on to confine commands, and be asked less' },
  broken: { icon: 'warning', label: 'Sandbox: cannot start', hint: 'Commands ask, and are not confined' },
};

export function SandboxSwitch(): VNode | null {
  const { sandbox } = useChat().status.value;
  if (sandbox === 'unsupported') return null;
  const { icon, label, hint } = LOOKS[sandbox];
  return (
    <Button
      look="quiet"
      class={`icon-button sandbox sandbox-${sandbox}`}
      label={label}
      hint={`${label}. ${hint}.`}
      onClick={() => ask({ type: 'setSandbox', sandbox: sandbox === 'off' })}
    >
      <Icon name={icon} />
    </Button>
  );
}
