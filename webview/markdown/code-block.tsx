import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { SCROLLS } from '../controls/scrolling';
import { IconButton } from '../controls/toolkit';
import { ask } from '../host';
import { onFirstUse } from '../on-first-use';

const COPIED_MS = 1500;

const highlighter = onFirstUse(() => import('./highlight'));

export function CodeBlock({ code, language }: { code: string; language: string }): VNode {
  const highlight = language ? highlighter()?.highlight : undefined;
  const html = useMemo(() => highlight?.(code, language), [highlight, code, language]);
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
          <CopyButton text={code} />
        </span>
      </div>
      <pre {...SCROLLS}>{html ? <code dangerouslySetInnerHTML={{ __html: html }} /> : <code>{code}</code>}</pre>
    </div>
  );
}

function CopyButton({ text }: { text: string }): VNode {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return undefined;
    const timer = setTimeout(() => setCopied(false), COPIED_MS);
    return () => clearTimeout(timer);
  }, [copied]);
  const copy = (): void => void navigator.clipboard.writeText(text).then(() => setCopied(true));
  return <IconButton icon={copied ? 'check' : 'copy'} label={copied ? 'Copied' : 'Copy'} onClick={copy} />;
}
