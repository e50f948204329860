import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useMemo, useReducer, useRef } from 'preact/hooks';
import {
  ACTION_ITEMS_LENGTH_CHANGE,
  createContainerDriver,
  createListLayout,
  createVirtualStore,
  type Driver,
  UPDATE_VIRTUAL_STATE,
} from 'virtua/unstable_core';

/** Rows this near the view are drawn too, so that scrolling and the Tab key find them ready. */
const BUFFER_PIXELS = 600;
const USUAL_ROW_PIXELS = 48;

interface VirtualListProps<Item> {
  items: readonly Item[];
  keyOf: (item: Item) => string;
  /** Called after each layout, with the function that makes up for rows above the view that changed size. */
  onLayout: (holdPosition: () => void) => void;
  children: (item: Item) => VNode;
}

/** Binds virtua, which has no Preact component, to Preact. Its parent element is the one that scrolls. */
export function VirtualList<Item>({ items, keyOf, onLayout, children }: VirtualListProps<Item>): VNode {
  const list = useRef<HTMLDivElement>(null);
  const { layout, store, driver } = useMemo(() => {
    const layout = createListLayout(0, USUAL_ROW_PIXELS);
    const store = createVirtualStore(layout);
    return { layout, store, driver: createContainerDriver(store, layout, false) };
  }, []);
  const [, redraw] = useReducer<number, void>((draws) => draws + 1, 0);
  // When rows are added above, those in view stay where they are.
  const firstKey = items[0] && keyOf(items[0]);
  const lastFirstKey = useRef(firstKey);
  const hasNewStart = Boolean(firstKey && lastFirstKey.current) && firstKey !== lastFirstKey.current;
  lastFirstKey.current = firstKey;
  store.$update(ACTION_ITEMS_LENGTH_CHANGE, items.length, hasNewStart);

  useLayoutEffect(() => {
    store.$subscribe(UPDATE_VIRTUAL_STATE, () => redraw());
    driver.$observe(list.current as HTMLElement);
    return () => {
      store.$dispose();
      driver.$dispose();
    };
  }, [store, driver]);
  useLayoutEffect(() => onLayout(driver.$effect));

  const [first, last] = store.$getRange(BUFFER_PIXELS);
  return (
    <div ref={list} class="virtual-list" style={{ height: `${store.$getTotalSize()}px` }}>
      {items.slice(first, last + 1).map((item, offset) => (
        <Slot
          key={keyOf(item)}
          driver={driver}
          index={first + offset}
          top={store.$getItemOffset(first + offset)}
          measured={!layout.$isSizeEqual(first + offset)}
        >
          {children(item)}
        </Slot>
      ))}
    </div>
  );
}

interface SlotProps {
  driver: Driver;
  index: number;
  top: number;
  measured: boolean;
  children: ComponentChildren;
}

function Slot({ driver, index, top, measured, children }: SlotProps): VNode {
  const slot = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => driver.$observeItem(slot.current as HTMLElement, index), [driver, index]);
  return (
    <div ref={slot} style={{ top: `${top}px`, visibility: measured ? 'inherit' : 'hidden' }}>
      {children}
    </div>
  );
}
