// The only module that knows the toolkit, which is archived upstream and may one day need replacing.
import './controls.css';
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeDropdown,
  vsCodeOption,
  vsCodeProgressRing,
} from '@vscode/webview-ui-toolkit';
import { type ComponentChildren, h, type VNode } from 'preact';
import { Icon } from './icon';

provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeDropdown(), vsCodeOption(), vsCodeProgressRing());

function element(name: string, properties: Record<string, unknown>, children?: ComponentChildren): VNode {
  return h(`vscode-${name}`, properties, children) as VNode;
}

interface ButtonProps {
  /** A `quiet` button has no background until it is pointed at. */
  look?: 'primary' | 'secondary' | 'quiet';
  /** Its accessible name and tooltip, where its content does not say enough. */
  label?: string;
  hint?: string;
  class?: string;
  disabled?: boolean;
  expanded?: boolean;
  onClick: () => void;
  children: ComponentChildren;
}

export function Button({ look = 'secondary', label, hint, expanded, children, ...rest }: ButtonProps): VNode {
  const properties = {
    // An absent value would reach the toolkit as an empty string, which it takes for true.
    disabled: false,
    ...rest,
    appearance: look === 'quiet' ? 'icon' : look,
    // Without a label the toolkit would name a quiet button "Icon Button".
    'aria-label': label ?? (typeof children === 'string' ? children : undefined),
    ariaExpanded: expanded?.toString(),
    title: hint ?? label,
  };
  return element('button', properties, children);
}

export function IconButton({ icon, ...rest }: Omit<ButtonProps, 'children'> & { icon: string; label: string }): VNode {
  return (
    <Button look="quiet" class="icon-button" {...rest}>
      <Icon name={icon} />
    </Button>
  );
}

/** The toolkit's own badge has a style attribute in its template, which the content security policy forbids. */
export function Badge({ children }: { children: ComponentChildren }): VNode {
  return <span class="badge">{children}</span>;
}

/** Hidden from screen readers, to which the toolkit would announce each ring as an alert. */
export function Spinner(): VNode {
  return (
    <span class="spinner" aria-hidden="true">
      {element('progress-ring', {})}
    </span>
  );
}

interface DropdownProps<Value> {
  label: string;
  value: Value;
  options: { value: Value; text: string; hint: string }[];
  onChange: (value: Value) => void;
}

export function Dropdown<Value extends string>({ label, value, options, onChange }: DropdownProps<Value>): VNode {
  const properties = {
    'aria-label': label,
    title: options.find((option) => option.value === value)?.hint,
    positionAttribute: 'above',
    value,
    onChange: (event: Event) => onChange((event.currentTarget as HTMLSelectElement).value as Value),
  };
  const choices = options.map((option) =>
    element('option', { value: option.value, selected: option.value === value, title: option.hint }, option.text),
  );
  return element('dropdown', properties, choices);
}
