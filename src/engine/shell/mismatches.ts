import type { Shell } from '../ports/shell';

interface Mismatch {
  /** Tested against the shell's description. */
  shell: RegExp;
  command: RegExp;
  advice: string;
}

const MISMATCHES: readonly Mismatch[] = [
  {
    shell: /^bash.* on Windows/,
    command: />\s*nul(?![\w./-])/i,
    advice: 'This would make a file named nul. Redirect to /dev/null.',
  },
  { shell: /^Windows PowerShell/, command: /&&|\|\|/, advice: 'It has no && or ||. Write `a; if ($?) { b }`.' },
  { shell: /PowerShell.* on Windows/, command: />\s*\/dev\/null/, advice: 'Redirect to $null, not /dev/null.' },
  { shell: /PowerShell/, command: /(^|[;\n]\s*)(export\s+)?[A-Z_][A-Z\d_]*=/, advice: "Write `$env:NAME = 'value'`." },
  { shell: /PowerShell/, command: /<</, advice: 'It has no here-documents. Write the file with the write tool.' },
];

/** Why a command that was written for another shell would go wrong in this one, if it would. */
export function mismatchOf(command: string, { description }: Pick<Shell, 'description'>): string | undefined {
  const unquoted = command.replace(/@'[\s\S]*?'@|@"[\s\S]*?"@|'[^']*'|"[^"]*"/g, "''");
  const found = MISMATCHES.find((mismatch) => mismatch.shell.test(description) && mismatch.command.test(unquoted));
  return found && `Not run: the shell is ${description}. ${found.advice}`;
}
