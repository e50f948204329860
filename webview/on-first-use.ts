import { signal } from '@preact/signals';

/**
 * A part of the panel that has a bundle of its own. The function gives nothing until that has loaded, and then draws
 * its caller again. Such a part must not import a style sheet: the page loads only one.
 */
export function onFirstUse<Part>(load: () => Promise<Part>): () => Part | undefined {
  const part = signal<Part>();
  let loading: Promise<void> | undefined;
  return () => {
    loading ??= load().then((loaded) => {
      part.value = loaded;
    });
    return part.value;
  };
}
