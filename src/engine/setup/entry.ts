/** One thing that was loaded. `source` is its file, or "built in". */
export interface Entry {
  name: string;
  source: string;
  /** The line that people read. The other fields are for programs. */
  about: string;
  notes?: string[];
  [field: string]: unknown;
}
