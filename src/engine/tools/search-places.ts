import type { ToolContext } from '../agent/run';
import { Problem } from '../problem';
import type { Place } from '../work-area/paths';
import type { Found } from '../work-area/search';

/** The place that the call named, or else every root. */
export async function searchPlaces({ places, draft, run }: ToolContext): Promise<Place[]> {
  const [named] = places;
  const { paths } = run.chat.host;
  if (!named) return paths.roots.map((root) => ({ file: root.path, label: paths.label(root.path), root }));
  const info = await draft.info(named.file);
  if (!info) throw new Problem(`${named.label} does not exist, so nothing matches. Check the path.`);
  if (info.kind === 'special') throw new Problem(`${named.label} is a device, socket or pipe, not a file.`);
  return [named];
}

export function searchText(lines: string[], { cutBy }: Found<unknown>, nothing: string): string {
  const remark = cutBy === 'time' ? '[The search ran out of time. Narrow it.]' : '[There are more. Narrow the search.]';
  return [...lines, ...(cutBy ? [remark] : [])].join('\n') || nothing;
}
