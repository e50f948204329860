const DEGRADED_MS = 5 * 60_000;

/** The pairs of role and model that failed lately, which matching passes over. */
export class Degraded {
  private readonly until = new Map<string, number>();

  mark(role: string, model: string): void {
    this.until.set(`${role} ${model}`, Date.now() + DEGRADED_MS);
  }

  has(role: string, model: string): boolean {
    return Date.now() < (this.until.get(`${role} ${model}`) ?? 0);
  }
}
