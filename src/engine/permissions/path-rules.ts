import path from 'node:path';
import type { Rule } from '../../protocol/permissions';
import type { PathUse } from '../agent/run';
import { isForAgents } from '../setup/readable';
import type { Place } from '../work-area/paths';
import { isAbsolutePattern, isBlanket, literalPath, pathMatcher, withForwardSlashes } from './patterns';
import { isPlanFile } from './rights';
import { ALLOWED, isFor, type Judged, Rulebook, strictest, type Verdict } from './rulebook';
import { controlsTools, holdsSecrets, isEnvTemplate, isKeyFile } from './sensitive';

export const EXTERNAL = 'external_directory';

/** A rule that closes a path holds for the whole family, whichever member it names. The first stands for all. */
const READERS = ['read', 'grep', 'glob', 'language', 'diff'] as const;
const WRITERS = ['edit', 'write', 'move', 'delete', 'notebook', 'rename'] as const;
type Family = typeof READERS | typeof WRITERS;

export function familyOf(tool: string): Family | undefined {
  return [READERS, WRITERS].find((family) => family.some((member) => member === tool));
}

/** Judges paths for one call. Without a `tool`, as for a command's paths, a blanket rule counts only as `read` or `edit`. */
export class PathRules {
  private folders?: string[];

  constructor(
    private readonly seat: Judged,
    private readonly tool?: string,
    private readonly book = new Rulebook(seat),
  ) {}

  /** With `isConfined` the sandbox, and no question, guards what is outside the workspace. */
  async judge({ path: written, use }: PathUse, isConfined = false): Promise<{ place: Place; verdict: Verdict }> {
    const { paths } = this.seat.chat.host;
    const place = await paths.resolve(written, use !== 'unlink');
    // A link is judged by its own name, and by what it leads to.
    const named = paths.asWritten(written);
    const family = use === 'read' ? READERS : WRITERS;
    const verdicts: Verdict[] = [];
    for (const each of named.file === place.file ? [place] : [place, named]) {
      verdicts.push(this.byRules(each, family), await this.ifSecret(each, family));
      if (family === WRITERS) verdicts.push(this.ifUnreadable(each), this.ifControl(each));
    }
    const outside = await this.ifOutside(place, family);
    if (!isConfined || outside.rule) verdicts.unshift(outside);
    return { place, verdict: strictest(verdicts) };
  }

  /** For a call that names no path. */
  ofWorkspace(): Verdict {
    const family = familyOf(this.tool ?? '') ?? READERS;
    const offer: Rule = { tool: family[0], action: 'allow' };
    return this.book.decide((rule) => isBlanket(rule.pattern) && this.isOf(rule, family), { ...ALLOWED, offer });
  }

  /** Which of the files that a call came across it may show, given the places that it was allowed. */
  shows(allowed: readonly Place[], what: 'names' | 'contents'): (file: string) => boolean {
    const { paths } = this.seat.chat.host;
    const hasRules = this.closesAnything(READERS);
    const answered = [this.ofWorkspace(), ...allowed.map((place) => this.byRules(place, READERS))];
    return (file) => {
      const isSecret = what === 'contents' && holdsSecrets(withForwardSlashes(file));
      if ((!hasRules && !isSecret) || allowed.some((place) => place.file === file)) return true;
      const place = paths.asWritten(file);
      const { action, rule } = this.byRules(place, READERS);
      if (action === 'deny' || (action === 'ask' && !answered.some((verdict) => verdict.rule === rule))) return false;
      return !isSecret || this.secret(place, READERS).action === 'allow';
    };
  }

  /** What the rules say of the files in a folder that a program takes whole. */
  async beneath({ path: folder, use }: PathUse): Promise<Verdict> {
    const family = use === 'read' ? READERS : WRITERS;
    if (!this.closesAnything(READERS) && !this.closesAnything(family)) return ALLOWED;
    const { chat, signal } = this.seat;
    const { paths, ports } = chat.host;
    const { file: real, root } = await paths.resolve(folder);
    if ((await ports.files.info(real))?.kind !== 'folder') return this.byRules(paths.asWritten(real), family);
    let worst = ALLOWED;
    const visit = (file: string): boolean => {
      const place = paths.asWritten(file);
      worst = strictest([worst, ifReached(place, [this.byRules(place, family), this.ifUnreadable(place)])]);
      return worst.action !== 'deny';
    };
    const area = { root: root?.path ?? real, path: real, exclude: ['**/.git'], useIgnoreFiles: false };
    await ports.search.files(area, visit, signal);
    return worst;
  }

  /** What the rules say of the files that git would show. */
  ofPatch(files: readonly string[]): Verdict {
    const hasRules = this.closesAnything(READERS);
    const verdicts = files.flatMap((file) => {
      const isSecret = holdsSecrets(withForwardSlashes(file));
      if (!hasRules && !isSecret) return [];
      const place = this.seat.chat.host.paths.asWritten(file);
      return ifReached(place, [this.byRules(place, READERS), isSecret ? this.secret(place, READERS) : ALLOWED]);
    });
    return strictest(verdicts);
  }

  private closesAnything(family: Family): boolean {
    return this.book.lists.flat().some((rule) => rule.action !== 'allow' && this.isOf(rule, family));
  }

  private byRules(place: Place, family: Family): Verdict {
    const offer = offerFor(place, family);
    return this.book.decide((rule) => this.covers(rule, place, family), { ...ALLOWED, offer });
  }

  /** To change or move a file is a way to learn what it holds. */
  private ifUnreadable(place: Place): Verdict {
    const verdict = this.byRules(place, READERS);
    return isBlanket(verdict.rule?.pattern) ? ALLOWED : verdict;
  }

  private async ifSecret(place: Place, family: Family): Promise<Verdict> {
    if (!holdsSecrets(withForwardSlashes(place.file))) return ALLOWED;
    const overwrites =
      family === WRITERS && isKeyFile(withForwardSlashes(place.file)) && (await this.seat.area.info(place.file));
    return this.secret(place, family, Boolean(overwrites));
  }

  private secret(place: Place, family: Family, overwrites = false): Verdict {
    const fallback: Verdict = overwrites
      ? { action: 'deny', reason: `A built-in rule forbids writing over a key or .env file, as ${place.label} is.` }
      : { action: 'ask', reason: `${place.label} may hold secrets.`, offer: offerFor(place, family) };
    return this.guard(place, family, holdsSecrets, fallback);
  }

  private ifControl(place: Place): Verdict {
    const { paths, ports } = this.seat.chat.host;
    const relative = place.root && paths.inside(place.root.path, place.file);
    if (isPlanFile(relative)) return ALLOWED;
    const reason = `${place.label} configures git, an agent or the editor.`;
    if (!controlsTools(relative ?? withForwardSlashes(place.file))) {
      // Tutti's home may have any name, and may be inside the workspace. A workspace inside it is just a workspace.
      const isInHome = (file: string): boolean => paths.inside(ports.tuttiHome, file) !== undefined;
      return isInHome(place.file) && !(place.root && isInHome(place.root.path)) ? { action: 'ask', reason } : ALLOWED;
    }
    return this.guard(place, WRITERS, controlsTools, { action: 'ask', reason, offer: offerFor(place, WRITERS) });
  }

  /** Only a rule that spells out such a file lifts a guard: `**` is not meant to cover `.env`. */
  private guard(place: Place, family: Family, isSuch: (path: string) => boolean, fallback: Verdict): Verdict {
    const spellsOut = ({ pattern = '' }: Rule): boolean =>
      ['', 'x'].some((filler) => isSuch(pattern.replaceAll('\\', '/').replaceAll('*', filler)));
    return this.book.decide((rule) => spellsOut(rule) && this.covers(rule, place, family), fallback);
  }

  private async ifOutside(place: Place, family: Family): Promise<Verdict> {
    if (place.root) return ALLOWED;
    const { area, chat } = this.seat;
    const { paths, ports } = chat.host;
    const isIn = (folder: string | undefined): boolean => !!folder && paths.inside(folder, place.file) !== undefined;
    const holdsHome = (folder: string): boolean => paths.inside(folder, this.book.home) !== undefined;
    if (family === READERS && isIn(chat.log.store.blobs.pathOf(''))) return ALLOWED;
    const repositories = ports.roots.map((root) => this.repositoryOf(root.path));

    const folder = (await area.info(place.file))?.kind === 'folder' ? place.file : path.dirname(place.file);
    const pattern = holdsHome(folder) ? literalPath(place.file) : `${literalPath(folder)}/**`;
    const offer: Rule | undefined = holdsHome(place.file) ? undefined : { tool: family[0], pattern, action: 'allow' };
    const fallback: Verdict =
      family === READERS && (repositories.some(isIn) || isForAgents(ports.setup.current(), paths, place.file))
        ? { ...ALLOWED, offer }
        : { action: 'ask', reason: `${place.label} is outside the workspace.`, offer };
    const covers = (rule: Rule): boolean =>
      rule.tool.toLowerCase() === EXTERNAL
        ? this.matches(rule, place)
        : isAbsolutePattern(rule.pattern ?? '') && this.covers(rule, place, family);
    return this.book.decide(covers, fallback);
  }

  private covers(rule: Rule, place: Place, family: Family): boolean {
    return this.isOf(rule, family) && this.matches(rule, place);
  }

  private isOf(rule: Rule, family: Family): boolean {
    if (rule.action !== 'allow' && !isBlanket(rule.pattern)) return family.some((tool) => isFor(rule, tool));
    return rule.tool.toLowerCase() === family[0] || (this.tool !== undefined && isFor(rule, this.tool));
  }

  private matches(rule: Rule, { file, label, root }: Place): boolean {
    const { pattern = '*', action } = rule;
    if (!this.book.holdsAt(rule, file)) return false;
    if (isBlanket(pattern)) return true;
    // Some file systems ignore letter case, so what narrows does too.
    const matcher = pathMatcher(pattern, this.book.home, action !== 'allow' || path.sep === '\\');
    if (isAbsolutePattern(pattern)) return matcher.match(withForwardSlashes(file));
    const { paths } = this.seat.chat.host;
    const starts = action === 'allow' ? [root?.path ?? []].flat() : this.projectFolders();
    const names = [
      root ? label : withForwardSlashes(file),
      ...starts.flatMap((start) => paths.inside(start, file) ?? []),
    ];
    return names.some((name) => matcher.match(name));
  }

  /** Each root and the folders above it in its repository. A rule that narrows may have been written for any of them. */
  private projectFolders(): string[] {
    this.folders ??= this.seat.chat.host.ports.roots.flatMap(({ path: root }) => {
      const top = this.repositoryOf(root) ?? root;
      const folders = [root];
      for (let folder = root; folder.length > top.length; folders.push(folder)) folder = path.dirname(folder);
      return folders;
    });
    return this.folders;
  }

  /** A home folder that is kept in git is not a project. */
  private repositoryOf(root: string): string | undefined {
    const { paths, ports } = this.seat.chat.host;
    const top = ports.git.topOf(root);
    return top && paths.inside(top, this.book.home) === undefined ? top : undefined;
  }
}

/** For a file that a command does not name. */
function ifReached({ file, label }: Place, verdicts: Verdict[]): Verdict {
  const verdict = strictest(verdicts);
  // The usual rule for `.env.*` is not meant to forbid a command wherever there is a `.env.example`.
  if (isEnvTemplate(withForwardSlashes(file)) && /\.env[^/]*\*/i.test(verdict.rule?.pattern ?? '')) return ALLOWED;
  return { ...verdict, reason: `It would reach ${label}, unless it names other paths. ${verdict.reason}` };
}

function offerFor({ label, root }: Place, family: Family): Rule {
  return { tool: family[0], pattern: `${root ? './' : ''}${literalPath(label)}`, action: 'allow' };
}
