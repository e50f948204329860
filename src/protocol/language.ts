/** A line of a file, counted from 1, with its text. */
export interface SourceLine {
  file: string;
  line: number;
  text: string;
}

export interface Diagnostic extends SourceLine {
  severity: 'error' | 'warning';
  message: string;
}

/** The line is counted from 1, and the column from 0 in UTF-16 units. */
export interface Position {
  file: string;
  line: number;
  column: number;
}

/** Lines `[start, end)`, counted from 0. */
export interface LineRange {
  start: number;
  end: number;
}
