import './todos.css';
import type { VNode } from 'preact';
import type { Todo } from '../../src/protocol/team';
import { Disclosure } from '../controls/disclosure';
import { Icon } from '../controls/icon';
import { useChat, useFold } from '../state/context';

const STATES: Record<Todo['status'], { icon: string; text: string }> = {
  pending: { icon: 'circle-large', text: 'to do' },
  active: { icon: 'arrow-circle-right', text: 'under way' },
  done: { icon: 'pass', text: 'done' },
  blocked: { icon: 'warning', text: 'blocked' },
};

/** The lead's to-do list. Folded, it names the item under way. */
export function Todos(): VNode | null {
  const { todos } = useChat().status.value;
  const done = todos.filter(({ status }) => status === 'done').length;
  const fold = useFold('todos', done < todos.length);
  if (!todos.length) return null;
  const active = todos.find(({ status }) => status === 'active');
  return (
    <section class="shelf todos" aria-label="To-do list">
      <Disclosure fold={fold}>
        <span class="shelf-title">
          To do: {done} of {todos.length} done
        </span>{' '}
        {!fold.open && <span class="clipped muted">{active?.text}</span>}
      </Disclosure>
      {fold.open && (
        <ul class="shelf-body">
          {todos.map(({ text, status }) => (
            <li class={`todo todo-${status}`}>
              <Icon name={STATES[status].icon} label={STATES[status].text} />
              <span dir="auto">{text}</span>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
