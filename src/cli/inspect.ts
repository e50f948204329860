import type { Host } from '../engine/host';
import { print, printJson } from './output';

export async function printInspection(host: Host, json: boolean): Promise<void> {
  const { inspect, inspectionText } = await import('../engine/setup/inspect');
  const inspection = await inspect(host);
  if (json) printJson(inspection);
  else print(inspectionText(inspection, host));
}
