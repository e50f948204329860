import { signal } from '@preact/signals';

const NEAR_END_PIXELS = 4;

/** Keeps a scrolling element at its end while it grows, from when the user reaches the end until they scroll up. */
export class Follower {
  readonly following = signal(true);
  private element: HTMLElement | null = null;
  private lastTop = 0;

  readonly attach = (element: HTMLElement | null): void => {
    this.element = element;
  };

  focus(): void {
    this.element?.focus();
  }

  readonly onScroll = (): void => {
    if (!this.element) return;
    const { scrollTop, scrollHeight, clientHeight } = this.element;
    if (scrollHeight - clientHeight - scrollTop <= NEAR_END_PIXELS) this.following.value = true;
    else if (scrollTop < this.lastTop) this.following.value = false;
    this.lastTop = scrollTop;
  };

  /** `adjust` may scroll, and that is not taken for the user's doing. */
  readonly onLayout = (adjust: () => void): void => {
    // The user may have scrolled since the last scroll event.
    this.onScroll();
    adjust();
    if (this.following.peek()) this.follow();
  };

  readonly follow = (): void => {
    if (!this.element) return;
    this.following.value = true;
    this.element.scrollTop = this.element.scrollHeight;
    this.lastTop = this.element.scrollTop;
  };
}
