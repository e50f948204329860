import { type ModelChoice, providerOf } from '../../protocol/models';
import type { Settings } from '../../protocol/settings';
import type { Fault, ModelProblem } from '../problem';

const FIRST_DELAY_MS = 500;
/** For a fault that is slow to show, or seldom passes. */
const FEW = 2;

interface Policy {
  retries: number;
  /** What a fallback must differ in. Without this, no other model is tried. */
  escape?: 'model' | 'provider';
}

const POLICIES: Record<Fault, Policy> = {
  busy: { retries: Infinity, escape: 'model' },
  throttled: { retries: Infinity, escape: 'model' },
  unreachable: { retries: Infinity, escape: 'provider' },
  silent: { retries: FEW, escape: 'model' },
  garbled: { retries: FEW, escape: 'model' },
  overflow: { retries: 0 },
  quota: { retries: 0, escape: 'provider' },
  missing: { retries: 0, escape: 'model' },
  setup: { retries: 0 },
  refused: { retries: 0 },
};

interface Circumstances {
  /** Counted from 0. */
  attempt: number;
  /** A provider that never has is at a wrong address, or the machine is offline, and that should be said soon. */
  hasAnswered: boolean;
}

/** How long to wait after a failed attempt; nothing if it is time to give the model up. */
export function retryDelay(
  { fault, retryAfterMs }: ModelProblem,
  { attempt, hasAnswered }: Circumstances,
  { times, longestWaitSeconds }: Settings['retry'],
): number | undefined {
  const retries = fault === 'unreachable' && !hasAnswered ? FEW : POLICIES[fault].retries;
  if (attempt >= Math.min(retries, times)) return undefined;
  const longest = longestWaitSeconds * 1000;
  const delay = retryAfterMs ?? Math.min(longest, FIRST_DELAY_MS * 2 ** attempt * (0.75 + Math.random() / 2));
  return delay > longest ? undefined : Math.max(0, Math.round(delay));
}

/** Those of the fallbacks that this failure of this model leaves some hope for. */
export function fallbacksAfter({ fault }: ModelProblem, model: string, fallbacks: ModelChoice[]): ModelChoice[] {
  const { escape: differs } = POLICIES[fault];
  return fallbacks.filter((next) => differs === 'model' || (differs && providerOf(next.model) !== providerOf(model)));
}
