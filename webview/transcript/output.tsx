import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { SCROLLS } from '../controls/scrolling';
import { ask } from '../host';
import { useChat } from '../state/context';

/** With `fromEnd` it shows the last lines, as a terminal does. */
export function Output({ text, fromEnd }: { text: string; fromEnd?: boolean }): VNode {
  return (
    <div class={`output${fromEnd ? ' from-end' : ''}`} {...SCROLLS}>
      <pre>{text.trimEnd()}</pre>
    </div>
  );
}

/** A tool's whole result, which the host sends only when it is to be shown. */
export function WholeResult({ rowId }: { rowId: string }): VNode {
  const text = useChat().outputs.value[rowId];
  useEffect(() => {
    if (text === undefined) ask({ type: 'loadOutput', rowId });
  }, [rowId, text]);
  return <Output text={text === undefined ? 'Loading…' : text || 'No result.'} />;
}
