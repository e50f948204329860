import { signal } from '@preact/signals';

/**
 * A part of the panel that has a bundle of its own. The function gives nothing until that has loaded, and then draws
 * its caller again. Such a part must not import a style sheet: the page loads only one.
 */
export function onFirstUse<Part>(load: () => Promise<Part>): () => Part | undefined {
  const part = signal<Part>();
  let isAskedFor = false;
  return () => {
    if (!isAskedFor) void load().then((loaded) => Object.assign(part, { value: loaded }));
    isAskedFor = true;
    return part.value;
  };
}
