import path from 'node:path';
import { minimatch } from 'minimatch';
import * as vscode from 'vscode';
import { uriOf } from './folders';

/** As an extension's manifest declares one. */
interface Language {
  id: string;
  extensions?: string[];
  filenames?: string[];
  filenamePatterns?: string[];
}

/** The encoding in which VS Code would open a file, which the user may have set for its language alone. */
export function configuredEncoding(file: string): string {
  const uri = uriOf(file);
  const general = vscode.workspace.getConfiguration('files', uri);
  const isSetForLanguages = general.inspect('encoding')?.languageIds?.length;
  const languageId = isSetForLanguages ? languageOf(file, general.get('associations', {})) : undefined;
  const settings = languageId ? vscode.workspace.getConfiguration('files', { uri, languageId }) : general;
  return settings.get('encoding', 'utf8');
}

/** VS Code tells a file's language only once it is open as a document. */
function languageOf(file: string, associations: Record<string, string>): string | undefined {
  const matches = (pattern: string): boolean => minimatch(file, pattern, { matchBase: true, dot: true, nocase: true });
  const name = path.basename(file).toLowerCase();
  const declared: Language[] = vscode.extensions.all.flatMap(
    ({ packageJSON }) => packageJSON.contributes?.languages ?? [],
  );
  const byName = ({ filenames, filenamePatterns }: Language): boolean | undefined =>
    filenames?.some((one) => one.toLowerCase() === name) || filenamePatterns?.some(matches);
  const byEnding = ({ extensions }: Language): boolean | undefined =>
    extensions?.some((ending) => name.endsWith(ending.toLowerCase()));
  const associated = Object.entries(associations).findLast(([pattern]) => matches(pattern));
  return associated?.[1] ?? (declared.findLast(byName) ?? declared.findLast(byEnding))?.id;
}
