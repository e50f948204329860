import path from 'node:path';
import type { Mirrored } from '../ports/snapshots';

/** `/app` is not named by `src/app` or `/app-old`, but it is by `-I/app` and `file:///app`. */
const STARTS_A_PATH = String.raw`(?:(?<![\p{L}\p{N}_.~*})\]-])|(?<=(?:^|\s)-[A-Za-z]))`;
const ENDS_A_NAME = String.raw`(?![\p{L}\p{N}_@+~-]|\.[\p{L}\p{N}])`;

/** The ways in which a path is written in a command, or in its output. */
const SPELLINGS = [
  (folder: string) => folder,
  (folder: string) => folder.replaceAll(' ', '\\ '),
  (folder: string) => folder.replaceAll('\\', '/'),
  (folder: string) => folder.replaceAll('\\', '\\\\'),
  (folder: string) => folder.replaceAll('\\', '/').replace(/^(\w):/, (_, drive) => `/${drive.toLowerCase()}`),
  (folder: string) => encodeURI(folder.replaceAll('\\', '/')),
];

/** Turns the paths of some folders into those of others: the workspace's into a copy's, or back. */
export class Relocation {
  private readonly replacements = new Map<string, string>();
  private readonly pattern: RegExp;

  /** With `userHome`, a folder is also recognised as `~/name` and `$HOME/name`. */
  constructor(
    private readonly moves: readonly Mirrored[],
    userHome?: string,
  ) {
    for (const { from, to } of moves) {
      for (const spell of SPELLINGS.toReversed()) this.replacements.set(spell(from), spell(to));
      if (!userHome || !from.startsWith(userHome + path.sep)) continue;
      for (const home of ['~', '$HOME', `\${HOME}`]) {
        const short = (folder: string): string =>
          folder.startsWith(userHome + path.sep) ? home + folder.slice(userHome.length) : folder;
        for (const spell of SPELLINGS.slice(0, 3).reverse())
          this.replacements.set(spell(short(from)), spell(short(to)));
      }
    }
    const longestFirst = [...this.replacements.keys()].sort((left, right) => right.length - left.length);
    const escaped = longestFirst.map((written) => written.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    // Colour codes end in a letter.
    this.pattern = new RegExp(`(?:${STARTS_A_PATH}|(?<=\\[[\\d;]*m))(?:${escaped.join('|')})${ENDS_A_NAME}`, 'gu');
  }

  reversed(): Relocation {
    return new Relocation(this.moves.map(({ from, to }) => ({ from: to, to: from })));
  }

  /** Nothing for a path outside the folders. */
  ofPath(file: string): string | undefined {
    const move = this.moves.find(({ from }) => file === from || file.startsWith(from + path.sep));
    return move && move.to + file.slice(move.from.length);
  }

  /** `before` is the text that came just before, which decides whether a path can start there. */
  inText(text: string, before = ''): string {
    if (![...this.replacements.keys()].some((written) => text.includes(written))) return text;
    const moved = (written: string, at: number): string =>
      (at >= before.length && this.replacements.get(written)) || written;
    return (before + text).replace(this.pattern, moved).slice(before.length);
  }

  /** Anything but UTF-8 text stays as it is. */
  inBytes(bytes: Buffer): Buffer {
    if (bytes.includes(0) || !this.moves.some(({ from }) => bytes.includes(from))) return bytes;
    const text = bytes.toString();
    return Buffer.from(text).equals(bytes) ? Buffer.from(this.inText(text)) : bytes;
  }

  /** For text that comes in pieces, which may part a path. */
  stream(onText: (text: string) => void): { write(piece: string): void; end(): void } {
    let [passed, held] = ['', ''];
    const pass = (text: string): void => {
      if (text) onText(this.inText(text, passed));
      passed = (passed + text).slice(-20);
    };
    return {
      write: (piece) => {
        const text = held + piece;
        const cut = this.unfinishedFrom(text);
        held = text.slice(cut);
        pass(text.slice(0, cut));
      },
      end: () => pass(held),
    };
  }

  /** Where the text's end begins to look like one of the paths. */
  private unfinishedFrom(text: string): number {
    let earliest = text.length;
    for (const written of this.replacements.keys()) {
      for (let at = Math.max(0, text.length - written.length); at < earliest; at++) {
        if (text[at] === written[0] && written.startsWith(text.slice(at))) earliest = at;
      }
    }
    return earliest;
  }
}
