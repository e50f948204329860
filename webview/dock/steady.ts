import type { RefObject } from 'preact';
import { useLayoutEffect } from 'preact/hooks';

/** Longer than it takes to notice a change and hold back a click, and than the gap in a double click. */
const SETTLING_MS = 500;

/**
 * Makes a card ignore the pointer for a moment after it appears, moves or changes size, so that it cannot catch a
 * click meant for what was there before.
 */
export function useSteady(card: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    const element = card.current as HTMLElement;
    let timer: number | undefined;
    let lastPlace = '';
    const holdIfMoved = (): void => {
      const { top, bottom } = element.getBoundingClientRect();
      const place = `${top} ${bottom}`;
      if (place === lastPlace) return;
      lastPlace = place;
      element.toggleAttribute('data-settling', true);
      clearTimeout(timer);
      timer = setTimeout(() => element.removeAttribute('data-settling'), SETTLING_MS);
    };
    const dock = element.closest('.dock') as HTMLElement;
    const sizes = new ResizeObserver(holdIfMoved);
    for (const part of [document.body, dock, element, element.parentElement as HTMLElement]) sizes.observe(part);
    // One card can give way to another of the same size.
    const contents = new MutationObserver(holdIfMoved);
    contents.observe(dock, { childList: true, subtree: true });
    holdIfMoved();
    return () => {
      sizes.disconnect();
      contents.disconnect();
      clearTimeout(timer);
    };
  }, [card]);
}
