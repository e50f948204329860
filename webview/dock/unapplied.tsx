import type { VNode } from 'preact';
import { Disclosure } from '../controls/disclosure';
import { Badge, Button } from '../controls/toolkit';
import { ask } from '../host';
import { useChat, useFold } from '../state/context';
import { FileLine } from './file-line';
import { VERDICTS } from './preview-card';

/** Work that was rejected or set aside. It asks for nothing, and can be reopened. */
export function Unapplied(): VNode | null {
  const chat = useChat();
  const previews = chat.status.value.previews.filter(({ open }) => !open);
  const fold = useFold('unapplied');
  if (!previews.length) return null;
  return (
    <section class="shelf" aria-label="Work not applied">
      <Disclosure fold={fold}>
        <span class="muted">Not applied</span> <Badge>{previews.length}</Badge>
      </Disclosure>
      {fold.open && (
        <div class="shelf-body">
          {previews.map(({ id: previewId, files }) => (
            <div key={previewId} class="unapplied">
              <ul>
                {files
                  .filter(({ verdict }) => verdict !== 'accepted')
                  .map((file) => (
                    <FileLine
                      key={file.file}
                      file={file}
                      note={VERDICTS[file.verdict].text}
                      onOpen={() => ask({ type: 'showPreview', previewId, file: file.file })}
                    />
                  ))}
              </ul>
              <Button look="quiet" onClick={() => ask({ type: 'reopenPreview', previewId })}>
                Reopen
              </Button>
            </div>
          ))}
        </div>
      )}
    </section>
  );
}
