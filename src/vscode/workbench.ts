import { stripVTControlCharacters } from 'node:util';
import * as vscode from 'vscode';
import type { TerminalCommand, Workbench } from '../engine/ports/editor';
import type { Diagnostic } from '../protocol/language';
import { fileOf } from './folders';

/** Of a command's output, the end is kept. */
const MOST_CHARACTERS = 200_000;

/** What the user can point to with `@problems` and `@terminal`. */
export class EditorWorkbench implements Workbench, vscode.Disposable {
  private readonly commands = new WeakMap<vscode.TerminalShellExecution, TerminalCommand>();
  private readonly lastIn = new WeakMap<vscode.Terminal, TerminalCommand>();
  private last?: TerminalCommand;
  private readonly listening = vscode.Disposable.from(
    vscode.window.onDidStartTerminalShellExecution((event) => this.record(event)),
    vscode.window.onDidEndTerminalShellExecution(({ execution, exitCode }) => {
      const command = this.commands.get(execution);
      if (command) Object.assign(command, { command: execution.commandLine.value, exitCode, isRunning: false });
    }),
  );

  problems(): Omit<Diagnostic, 'text'>[] {
    return vscode.languages.getDiagnostics().flatMap(([uri, found]) => {
      const file = found.length ? fileOf({ uri }) : undefined;
      if (!file) return [];
      return found
        .filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning)
        .map(({ range, severity, message }) => ({
          file,
          line: range.start.line + 1,
          severity: severity === vscode.DiagnosticSeverity.Error ? 'error' : 'warning',
          message,
        }));
    });
  }

  lastCommand(): TerminalCommand | undefined {
    const { activeTerminal } = vscode.window;
    const last = (activeTerminal && this.lastIn.get(activeTerminal)) ?? this.last;
    return last && { ...last, output: plain(last.output) };
  }

  dispose(): void {
    this.listening.dispose();
  }

  private async record({ terminal, execution }: vscode.TerminalShellExecutionStartEvent): Promise<void> {
    if (!execution.commandLine.value.trim()) return;
    const command: TerminalCommand = { command: execution.commandLine.value, output: '', isRunning: true };
    this.commands.set(execution, command);
    this.lastIn.set(terminal, command);
    this.last = command;
    for await (const text of execution.read()) command.output = (command.output + text).slice(-MOST_CHARACTERS);
  }
}

/** Without colours, the shell's own marks, and what a progress bar wrote over. */
function plain(output: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they delimit a terminal's commands.
  const unmarked = output.replace(/\x1b\][^\x07\x1b]*(\x07|\x1b\\)/g, '');
  const lines = stripVTControlCharacters(unmarked).split(/\r*\n/);
  return lines.map((line) => line.slice(line.trimEnd().lastIndexOf('\r') + 1)).join('\n');
}
