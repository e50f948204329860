import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { SessionView } from '../../src/protocol/view';
import { duration } from '../wording';

/** The time, which moves on each second while `isTicking`. */
export function useNow(isTicking: boolean): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    if (!isTicking) return undefined;
    const timer = setInterval(() => setTick(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [isTicking]);
  return Date.now();
}

export function Elapsed({ session: { startedAt, endedAt } }: { session: SessionView }): VNode {
  const now = useNow(endedAt === null);
  return <span>{duration((endedAt ?? now) - startedAt)}</span>;
}
