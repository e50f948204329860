import * as z from 'zod';
import { count } from '../../protocol/count';
import { defineTool } from '../agent/run';
import { load } from '../changes/edit';
import { diffOfVersions } from '../changes/excerpts';
import { byFile, partsOf } from '../changes/parts';
import { PathRules } from '../permissions/path-rules';

const MOST_LINES_OF_FILE = 2000;

export const diff = defineTool({
  name: 'diff',
  description: "Show how the files that this chat's agents changed differ from before.",
  schema: z.strictObject({}),
  effect: 'read',
  subject: () => '',

  async run(_input, { run, draft }) {
    const { chat } = run;
    const isReadable = new PathRules(run, 'diff').shows([], 'contents');
    await chat.host.commands.settled();
    const { journal } = chat.log.state;
    const standing = journal.changes.filter((change) => partsOf(change).some(journal.stands));
    const firsts = [
      ...standing.map((change) => ({ ...change, first: () => load(change.before, chat.log.store.blobs) })),
      ...draft.allEdits().map((edit) => ({ ...edit, first: () => edit.before })),
    ];
    const sections: string[] = [];
    for (const [file, [{ label, first }]] of byFile(firsts)) {
      // Reading such a file needs an approval of its own.
      const isShown = chat.host.paths.rootOf(file) && isReadable(file);
      const shown = isShown
        ? await diffOfVersions(first(), await draft.read(file), chat.encodingOf(file), MOST_LINES_OF_FILE)
        : '(not shown)';
      sections.push(`--- ${label}\n${shown || '(no lines of text differ)'}`);
    }
    return {
      text: sections.join('\n') || 'This chat has changed nothing.',
      detail: { kind: 'search', summary: count(sections.length, 'file') },
    };
  },
});
