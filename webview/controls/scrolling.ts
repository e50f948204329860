/** For a box whose content may not fit: it takes the focus, so that the keyboard can scroll it. */
export const SCROLLS = { tabIndex: 0 } as const;
