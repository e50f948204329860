// VS Code's own TypeScript support publishes nothing for a file without a tab, but can be asked, and answers at once.
import * as vscode from 'vscode';
import type { Diagnostic } from '../../protocol/language';

interface ServerResponse {
  type: string;
  body?: { start: { line: number }; text: string; category: string }[];
}

export function isScript({ languageId }: vscode.TextDocument): boolean {
  return /^(type|java)script(react)?$/.test(languageId);
}

/** Gives nothing if the user has turned these checks off. An answer also means that the project has been loaded. */
export async function checkScript(file: string, document: vscode.TextDocument): Promise<Diagnostic[] | undefined> {
  const section = document.languageId.replace('react', '');
  const extension = vscode.extensions.getExtension('vscode.typescript-language-features');
  if (!extension || !vscode.workspace.getConfiguration(section).get('validate.enable', true)) return undefined;
  await extension.activate();
  const responses = await Promise.all(
    ['syntacticDiagnosticsSync', 'semanticDiagnosticsSync'].map((request) =>
      vscode.commands.executeCommand<ServerResponse | undefined>('typescript.tsserverRequest', request, {
        file: document.uri,
      }),
    ),
  );
  if (responses.some((response) => !response?.body)) return undefined;
  return responses
    .flatMap((response) => response?.body ?? [])
    .filter(({ category }) => category === 'error' || category === 'warning')
    .map(({ start: { line }, text: message, category }) => ({
      file,
      line,
      text: document.lineAt(Math.min(line, document.lineCount) - 1).text,
      severity: category === 'error' ? 'error' : 'warning',
      message,
    }));
}
