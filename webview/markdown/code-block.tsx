import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { CopyButton } from '../controls/copy-button';
import { SCROLLS } from '../controls/scrolling';
import { IconButton } from '../controls/toolkit';
import { ask } from '../host';
import { onFirstUse } from '../on-first-use';

/** A block that has not grown for this long is taken to be whole. */
const SETTLES_MS = 1000;
/** Highlighting more than this at once would hold up typing. */
const LONGEST_HIGHLIGHTED = 20_000;
const PIECE = /(?:[^\n]*\n|[^\n]+){1,10}/g;

const highlighter = onFirstUse(() => import('./highlight'));

export function CodeBlock({ code, language }: { code: string; language: string }): VNode {
  const [settled, setSettled] = useState(code);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(code), SETTLES_MS);
    return () => clearTimeout(timer);
  }, [code]);
  // A growing block is drawn in pieces, so that a token costs only the last. A piece may start inside a comment or a
  // string and get its colours wrong, so in the end the block is highlighted whole.
  const pieces = code === settled && code.length <= LONGEST_HIGHLIGHTED ? [code] : (code.match(PIECE) ?? []);
  let length = 0;
  const drawn = pieces.map((piece) => {
    length += piece.length;
    return <Piece code={piece} language={length <= LONGEST_HIGHLIGHTED ? language : ''} />;
  });
  return (
    <div class="code-block">
      <div class="code-block-head">
        <span class="clipped">{language}</span>
        <span class="actions">
          <IconButton
            icon="insert"
            label="Insert at the cursor"
            onClick={() => ask({ type: 'insertCode', text: code })}
          />
          <CopyButton text={code} label="Copy" />
        </span>
      </div>
      <pre {...SCROLLS}>{drawn}</pre>
    </div>
  );
}

function Piece({ code, language }: { code: string; language: string }): VNode {
  const highlight = language ? highlighter()?.highlight : undefined;
  const html = useMemo(() => highlight?.(code, language), [highlight, code, language]);
  return html ? <code dangerouslySetInnerHTML={{ __html: html }} /> : <code>{code}</code>;
}
