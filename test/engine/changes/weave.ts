// An oracle for undo that never diffs or merges: every line remembers who wrote it and who took it out.
import iconv from 'iconv-lite';

const BOM = '\ufeff';

/** A `raw` file's encoding is not configured, so Tutti can only treat it as bytes. */
export const KINDS = {
  'plain.txt': { letters: 'é中' },
  'bom.txt': { letters: 'é', mark: BOM },
  'crlf.txt': { endings: ['\r\n'] },
  'mixed.txt': { endings: ['\r\n', '\n', '\n'] },
  'open.txt': { open: true },
  'open-crlf.txt': { open: true, endings: ['\r\n'] },
  'latin1.txt': { letters: 'é', encoding: 'latin1' },
  'gbk.txt': { letters: '中文', encoding: 'gbk' },
  'sjis.txt': { letters: '表ソ', encoding: 'shiftjis', endings: ['\r\n'] },
  'raw-latin1.txt': { letters: 'é', encoding: 'latin1', raw: true },
  'raw-gbk.txt': { letters: '中文', encoding: 'gbk', raw: true },
  'raw-sjis.txt': { letters: '表ソ', encoding: 'shiftjis', raw: true },
  'utf16le.txt': { letters: '上😀', encoding: 'utf16le', mark: BOM, endings: ['\r\n'] },
  'utf16be.txt': { letters: '上😀', encoding: 'utf16be', mark: BOM },
  'run.sh': { mode: 0o750 },
  'private.txt': { mode: 0o600 },
  'target.txt': { via: 'link.txt' },
  'book.ipynb': { letters: 'é', notebook: true },
};

export const LINE_COUNT = 7;

export class Weave {
  lines;

  constructor(readonly name) {
    const { letters, endings = ['\n'] } = this.kind;
    this.lines = Array.from({ length: LINE_COUNT }, (_, index) => ({
      lead: letters && index % 2 === 0 ? `${letters} ` : '',
      word: `<line ${index}>`,
      ending: endings[index % endings.length],
      origin: index,
    }));
  }

  get kind() {
    return KINDS[this.name];
  }

  visible(undone = new Set()) {
    return this.lines.filter(({ by, removedBy }) => !undone.has(by) && (!removedBy || undone.has(removedBy)));
  }

  /** Makes the change, and gives the strings that would make it in an `edit` call. */
  change(line, action, author, [first, second]) {
    const fresh = (word, lead = '') => ({ lead, word, ending: line.ending, by: author });
    const added = {
      replace: [fresh(first, line.lead)],
      split: [fresh(first, line.lead), fresh(second)],
      insert: [fresh(first)],
      delete: [],
    }[action];
    const isLast = this.visible().at(-1) === line;
    this.lines.splice(this.lines.indexOf(line) + 1, 0, ...added);
    if (action === 'insert') return [line.word, `${line.word}\n${first}`];
    line.removedBy = author;
    if (action !== 'delete') return [line.word, added.map(({ word }) => word).join('\n')];
    return [this.kind.open && isLast ? `\n${line.lead}${line.word}` : `${line.lead}${line.word}\n`, ''];
  }

  /** As a model would write it. */
  plainText() {
    const text = this.visible()
      .map(({ lead, word }) => `${lead}${word}\n`)
      .join('');
    return this.kind.open ? text.trimEnd() : text;
  }

  bytes(undone = undefined) {
    const { notebook, open, mark = '', encoding = 'utf8' } = this.kind;
    const source = this.visible(undone).map(({ lead, word, ending }) => lead + word + ending);
    const cells = [{ cell_type: 'code', metadata: {}, outputs: [], source: [...source, 'end'] }];
    const text = notebook ? `${JSON.stringify({ cells, nbformat: 4 }, null, 1)}\n` : source.join('');
    return Buffer.from(iconv.encode(mark + (open ? text.trimEnd() : text), encoding, { addBOM: false }));
  }

  linesIn(bytes) {
    const { open, mark = '', encoding = 'utf8', endings = ['\n'] } = this.kind;
    const text = iconv.decode(bytes, encoding, { stripBOM: false }).slice(mark.length);
    return (open ? text + endings[0] : text).split(/(?<=\n)/);
  }
}
