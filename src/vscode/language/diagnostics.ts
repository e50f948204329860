import * as vscode from 'vscode';
import type { Diagnostic } from '../../protocol/language';
import { fileOf, uriOf } from '../folders';
import { currentDocument, until, within } from './documents';
import { checkScript, isScript } from './typescript';

/** A server never says that it has finished, and may say nothing about a clean file. */
const SILENCE_MS = 1000;
const MOST_OPEN_SCRIPTS = 20;
/** Files for which it is not worth waiting. */
const PROSE = /\.(txt|md|mdx|rst|log|csv|tsv|ipynb)$|(^|[\\/])\.?[^.\\/]+$/i;

function tabs(): { tab: vscode.Tab; file: string }[] {
  return vscode.window.tabGroups.all.flatMap((group) =>
    group.tabs.flatMap((tab) => {
      const file = tab.input instanceof vscode.TabInputText && fileOf(tab.input);
      return file ? { tab, file } : [];
    }),
  );
}

function published(file: string): Diagnostic[] {
  const document = vscode.workspace.textDocuments.find((open) => fileOf(open) === file);
  return vscode.languages
    .getDiagnostics(uriOf(file))
    .filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning)
    .map(({ range: { start }, message, severity }) => ({
      file,
      line: start.line + 1,
      text: document && start.line < document.lineCount ? document.lineAt(start.line).text : '',
      severity: severity === vscode.DiagnosticSeverity.Error ? 'error' : 'warning',
      message,
    }));
}

/** Many servers check only a file that has a tab, so it gets one in the background for the moment. */
async function awaitPublished(file: string, document: vscode.TextDocument): Promise<Diagnostic[] | undefined> {
  const { uri } = document;
  const hasTab = tabs().some((open) => open.file === file);
  const isAboutIt = ({ uris }: vscode.DiagnosticChangeEvent): boolean => uris.some((one) => one.fsPath === uri.fsPath);
  const spoken = until(vscode.languages.onDidChangeDiagnostics, isAboutIt, SILENCE_MS);
  if (!hasTab)
    await vscode.commands.executeCommand('vscode.open', uri, { background: true, preserveFocus: true, preview: false });
  const hasSpoken = await spoken;
  const found = published(file);
  const borrowed = hasTab ? [] : tabs().filter((open) => open.file === file && !open.tab.isDirty);
  await vscode.window.tabGroups.close(
    borrowed.map(({ tab }) => tab),
    true,
  );
  return hasSpoken || found.length ? found : undefined;
}

export async function diagnose(
  awaited: readonly string[],
  waitMs: number,
  ifQuick: readonly string[] = [],
): Promise<Map<string, Diagnostic[]>> {
  const answers = new Map<string, Diagnostic[]>();
  const named = [...awaited, ...ifQuick];
  if (named.length && named.every((file) => PROSE.test(file))) return answers;
  const opened = await within(
    waitMs,
    Promise.allSettled(named.filter((file) => !PROSE.test(file)).map(currentDocument)),
  );
  const documents = (opened ?? []).flatMap((result) => (result.status === 'fulfilled' ? result.value : []));

  // A change can break the files that use it, and the open ones are those that the user would see.
  const withTab = new Set(tabs().map(({ file }) => file));
  const openScripts = vscode.workspace.textDocuments.filter(
    (open) => isScript(open) && withTab.has(fileOf(open) ?? ''),
  );
  const all = new Set([
    ...documents,
    ...(documents.some(isScript) || !named.length ? openScripts.slice(0, MOST_OPEN_SCRIPTS) : []),
  ]);
  const checks = [...all].map(async (document) => {
    const file = fileOf(document) ?? '';
    const asked = isScript(document)
      ? checkScript(file, document)
      : awaited.includes(file) && awaitPublished(file, document);
    const found = asked && (await within(waitMs, asked));
    if (found) answers.set(file, found);
  });
  await Promise.all(checks);

  const isScriptFile = (file: string): boolean => /\.[cm]?[jt]sx?$/i.test(file);
  const reported = vscode.languages.getDiagnostics().flatMap(([uri, found]) => (found.length && fileOf({ uri })) || []);
  for (const file of [...withTab, ...reported])
    if (!isScriptFile(file) && !awaited.includes(file)) answers.set(file, published(file));
  return answers;
}
